#include "supply/relocation.h"

#include "base/pattern.h"
#include "base/platform.h"
#include "elf/search_path_edit.h"
#include "knowledge/providers.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

constexpr std::size_t largest_text_to_relocate = 4'000'000;

/// Empty for any other file.
std::string_view text_in(const MappedFile& file) {
  constexpr std::size_t sample = 1024;
  const std::string_view bytes = file.bytes();
  return bytes.size() > largest_text_to_relocate || contains(bytes.substr(0, sample), '\0') ? ""
                                                                                            : bytes;
}

/// Whether `lead`, the line up to a path, makes the path the file's idea of where it is installed.
bool sets_own_folder(std::string_view lead, const fs::path& file, std::string_view text) {
  static const Pattern of_script(R"(^\s*\w*(?i:prefix|dir)=["']?$)");
  if (file.extension() == ".cmake") {
    return lead.ends_with("set(_IMPORT_PREFIX \"");
  }
  return file.extension() == ".pc" || (text.starts_with("#!") && of_script.found_in(lead));
}

/// Its variables, and then its flags, with the variables written out.
std::string expanded_pkg_config(std::string_view text) {
  static const Pattern assignment(R"(^(?P<name>\w+)\s*=\s*(?P<value>.*))");
  constexpr std::size_t most_variables = 200;
  constexpr std::size_t longest_line = 1000;
  std::map<std::string, std::string> variables;
  std::string expanded;
  for (const std::string_view written : split(text, "\n")) {
    std::string line(written);
    for (const auto& [name, value] : variables) {
      line = line.size() > longest_line ? line : replace_all(line, "${" + name + "}", value);
    }
    if (auto set = assignment.match(line);
        set && variables.size() < most_variables && line.size() <= longest_line) {
      variables[(*set)["name"]] = (*set)["value"];
    }
    expanded += line.substr(0, longest_line) + '\n';
  }
  return expanded;
}

}  // namespace

std::optional<std::string> relocated_text(const fs::path& path, const PrefixContents& contents,
                                          const fs::path& prefix) {
  static const Pattern absolute_path(
      R"((?:^|[^\w./+})-]|-[IL])(?P<path>/(?:usr|etc)\b(?:/[\w+./-]*)?))");
  // Macros end up in the project's own configure script.
  if (is_within(path, "/usr/include") || path.extension() == ".m4" || !can_stand_in_text(prefix)) {
    return std::nullopt;
  }
  const MappedFile file(contents.entries().at(path).source);
  const std::string_view original = text_in(file);
  std::string text;
  std::size_t copied = 0;
  std::size_t from = 0;
  while (auto match = absolute_path.search(original, from, original.size())) {
    from = match->end;
    const std::string& named = match->groups["path"];
    const std::size_t start = match->end - named.size();
    const std::size_t line = original.substr(0, start).rfind('\n') + 1;
    // By this line a CMake package asks whether it is still under /usr.
    if (original.substr(line, start - line).ends_with("_realOrig \"")) {
      continue;
    }
    if (contents.has_moved(named) ||
        (contents.folders().contains(installed_path(named)) &&
         sets_own_folder(original.substr(line, start - line), path, original))) {
      text.append(original.substr(copied, start - copied)).append(prefix);
      copied = start;
    }
  }
  return text.empty() ? std::nullopt : std::optional(text.append(original.substr(copied)));
}

std::optional<std::string> relocated_binary(const fs::path& path, const PrefixContents& contents,
                                            const fs::path& prefix) {
  if (is_within(path, "/usr/include") || is_within(path, "/usr/share")) {
    return std::nullopt;
  }
  const ElfFile file(contents.entries().at(path).source);
  Strings folders;
  for (const fs::path& folder :
       Paths{format("/usr/lib/{}", host_triplet), "/usr/lib", "/usr/lib64"}) {
    if (std::ranges::any_of(file.needed(),
                            [&](const auto& name) { return contents.has_moved(folder / name); })) {
      folders.push_back(prefix.native() + folder.native());
    }
  }
  const fs::path variables = variables_library_of(path);
  return folders.empty() && variables.empty()
             ? std::nullopt
             : with_additions(file, {folders, variables.empty() ? "" : prefix / variables});
}

fs::path variables_library_of(const fs::path& library) {
  const bool reads_any = std::ranges::any_of(prefix_variables(), [&](const PrefixVariable& row) {
    return matches_any(row.read_by, library.filename());
  });
  return reads_any ? format("underpin/variables/for-{}", library.filename()) : "";
}

Paths files_expected_beside(const PrefixContents& contents) {
  static const Pattern of_pkg_config(R"((?:[= ]|-[IL])(/usr/[\w+./-]+))");
  static const Pattern of_cmake(R"(\$\{(?:_IMPORT_PREFIX|PACKAGE_PREFIX_DIR)\}/([\w+./-]+))");
  Paths paths;
  for (const auto& [path, entry] : contents.entries()) {
    if (entry.source.empty()) {
      continue;
    }
    if (path.extension() == ".pc") {
      std::ranges::copy(
          of_pkg_config.find_all(expanded_pkg_config(text_in(MappedFile(entry.source)))),
          std::back_inserter(paths));
    } else if (path.extension() == ".cmake") {
      for (const std::string& name : of_cmake.find_all(text_in(MappedFile(entry.source)))) {
        paths.emplace_back("/usr/" + name);
      }
    }
  }
  return paths;
}

bool can_stand_in_text(const fs::path& prefix) {
  static const Pattern plain(R"(^[\w./+=\x80-\xff-]+$)");
  return plain.found_in(prefix.native());
}

}  // namespace underpin
