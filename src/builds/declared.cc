#include "builds/declared.h"

#include "base/pattern.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

/// The first folder that the words name, or else the current one, that has `file`.
std::optional<fs::path> source_folder(const Strings& words, const Strings& files) {
  Paths folders;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] == "-S" || words[i].starts_with("-S")) {
      folders.emplace_back(words[i].starts_with("-S") ? words[i].substr(2) : words[i]);
    }
  }
  folders.emplace_back(".");
  folders.insert(folders.end(), words.begin(), words.end());
  const auto found = std::ranges::find_if(folders, [&](const fs::path& folder) {
    return !folder.empty() && std::ranges::any_of(files, [&](const std::string& file) {
      return is_file(folder / file);
    });
  });
  return found == folders.end() ? std::nullopt : std::optional(*found);
}

fs::path build_folder_in(const Strings& words) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] == "-B" || words[i - 1] == "cd" ||
        (words[i].starts_with("-B") && words[i] != "-B")) {
      return words[i].starts_with("-B") ? words[i].substr(2) : words[i];
    }
  }
  return ".";
}

bool runs(const Strings& words, const Strings& programs, const Strings& unless_before = {}) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (matches_any(programs, fs::path(words[i]).filename()) &&
        (i + 1 == words.size() || !contains(unless_before, words[i + 1]))) {
      return true;
    }
  }
  return false;
}

}  // namespace

Declarations declared_for_command(const Strings& words) {
  const BuildOptions options(words);
  std::optional<fs::path> folder;
  if (runs(words, {"cmake"}, {"--build", "--install", "--version", "-E", "-P"}) &&
      (folder = source_folder(words, {"CMakeLists.txt"}))) {
    return declared_for_cmake(*folder, options, read_cmake_cache(build_folder_in(words)));
  }
  if (runs(words, {"meson"}, {"compile", "install", "test", "--version"}) &&
      (folder = source_folder(words, {"meson.build"}))) {
    return declared_for_meson(*folder, options);
  }
  if (runs(words, {"configure"}) &&
      (folder = source_folder(words, {"configure.ac", "configure"}))) {
    return declared_for_configure(*folder);
  }
  if (contains(words, "--no-build-isolation") && contains(words, ".")) {
    return declared_for_python(".");
  }
  return {};
}

Needs pkg_config_modules(std::string_view list) {
  static const Pattern version(R"([<>=!]+\s*[^\s,]+)");
  static const Pattern plain_name(R"(^[A-Za-z][\w+.-]*$)");
  std::string names;
  std::size_t from = 0;
  while (const auto match = version.search(list, from, list.size())) {
    names.append(list.substr(from, match->begin - from)) += ' ';
    from = match->end;
  }
  names += list.substr(from);
  Needs modules;
  for (const std::string_view name : split(names, " \t\r\n,\"[]\\")) {
    if (plain_name.found_in(name)) {
      modules.push_back({Need::Kind::pkg_config, std::string(name)});
    }
  }
  return modules;
}

std::string read_build_file(const fs::path& file) {
  constexpr std::size_t largest = 16'000'000;
  int unreadable = 0;
  const MappedFile mapped(file, unreadable);
  return mapped.bytes().size() > largest ? "" : replace_all(mapped.bytes(), "\r\n", "\n");
}

}  // namespace underpin
