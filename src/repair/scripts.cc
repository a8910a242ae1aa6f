#include "repair/scripts.h"

#include <deque>
#include <set>

#include "base/pattern.h"
#include "diagnose/failure.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

constexpr std::size_t most_scripts = 64;
constexpr std::size_t largest_script = 1'000'000;

bool has_name_of_script(const fs::path& file) {
  static const Strings names = {"*.sh", "*.bash", "*.py", "*.mk", "[Mm]akefile"};
  return matches_any(names, file.filename());
}

std::optional<std::string> script_text(const fs::path& file) {
  int unreadable = 0;
  const MappedFile mapped(file, unreadable);
  const std::string_view bytes = mapped.bytes();
  if (bytes.size() > largest_script || !(bytes.starts_with("#!") || has_name_of_script(file))) {
    return std::nullopt;
  }
  std::string text;
  for (const std::string_view line : split(bytes, "\n")) {
    if (!trim(line).starts_with('#')) {
      text.append(line) += '\n';
    }
  }
  return text;
}

/// The files that a word of the script in `folder` may mean. `$dir/job.sh` may lie beside it.
Paths files_meant_by(const std::string& word, const fs::path& folder) {
  if (fs::path(word).filename() == "make") {
    return {"Makefile", "makefile"};
  }
  if (word.starts_with("./") || has_name_of_script(word)) {
    return {word, folder / fs::path(word).filename()};
  }
  return {};
}

/// The files that the Python modules would be, relative to the script's folder.
Strings modules_imported_by(std::string_view text) {
  static const Pattern import(R"((?:\b(?:import|from)|\s-m)\s+\.?([\w.]+))");
  Strings files;
  for (const std::string& module : import.find_all(text)) {
    for (const char* ending : {".py", "/__init__.py"}) {
      files.push_back(replace_all(module, ".", "/") + ending);
    }
  }
  return files;
}

}  // namespace

Strings texts_behind(const Strings& command, const Environment& environment) {
  Strings texts = {join(command, " ")};
  std::set<fs::path> seen;
  std::deque<fs::path> unread;
  const auto add = [&](const fs::path& file) {
    if (seen.size() < most_scripts && is_file(file) && seen.insert(real_path(file)).second) {
      unread.push_back(real_path(file));
    }
  };
  std::ranges::for_each(modules_imported_by(texts.front()), add);
  for (const std::string& word : words_of_command(command)) {
    add(word);
    add(environment.find_program(word).value_or(""));
    std::ranges::for_each(files_meant_by(word, "."), add);
  }
  for (; !unread.empty(); unread.pop_front()) {
    const fs::path& file = unread.front();
    if (const std::optional<std::string> text = script_text(file)) {
      texts.push_back(*text);
      for (const std::string& module : modules_imported_by(*text)) {
        add(file.parent_path() / module);
      }
      for (const std::string& word : words_of_command({*text})) {
        std::ranges::for_each(files_meant_by(word, file.parent_path()), add);
      }
    }
  }
  return texts;
}

}  // namespace underpin
