#include "supply/header_origin.h"

#include "base/pattern.h"
#include "elf/elf_file.h"
#include "system/distinct_folders.h"
#include "system/mapped_file.h"
#include "system/tree_search.h"

namespace underpin {
namespace {

/// "ffi" for libffi.so.8, and "png" for libpng16.a. Empty for a file that is no library.
std::string link_name_of(const std::string& file_name) {
  static const Pattern library(R"(^lib([\w+-]+?)(?:-[\d.]+)?\.(?:a|so(?:\.\d+)*)$)");
  const Strings names = library.find_all(file_name);
  return names.empty() ? "" : names.front();
}

bool declares_function_of(const Copy& header, const fs::path& library) {
  static const Pattern function(R"((\w+)\)?\s*(?:OF\s*)?\()");
  int unreadable = 0;
  const ElfFile file(library);
  return std::ranges::any_of(function.find_all(MappedFile(header.path(), unreadable).bytes()),
                             [&](const std::string& name) { return file.defines(name); });
}

/// Every program links these, and their names say nothing of a header.
bool is_part_of_c_library(const std::string& name) {
  return contains(Strings{"c", "m", "dl", "rt", "pthread", "util"}, name);
}

/// A library that the build links, or that is named after the header, has to show one of its
/// functions, unless it is both.
bool implements(const fs::path& library, const Copy& header, const Need& need, bool is_beside) {
  const std::string name = link_name_of(library.filename());
  const bool is_linked = contains(need.linked_libraries, name);
  const bool is_named = !name.empty() && is_header_of(need.name, name);
  if (is_part_of_c_library(name) || (!is_linked && !is_named)) {
    return false;
  }
  return (is_named && (is_linked || is_beside)) || declares_function_of(header, library);
}

/// The folder above `include`, or else the header's own.
fs::path tree_of(const Copy& header) {
  for (fs::path folder = plain_folder(header.folder); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (folder.filename() == "include") {
      return folder.parent_path();
    }
  }
  return header.folder;
}

Copies libraries_in(const Paths& folders, const Copy& header, const Need& need, bool is_beside) {
  Copies libraries;
  for (const fs::path& folder : folders) {
    for (const std::string& name : list_folder(folder)) {
      if (name.starts_with("lib") && implements(folder / name, header, need, is_beside)) {
        libraries.push_back({folder, name});
      }
    }
  }
  return libraries;
}

/// The package manager has installed its library with it.
bool is_distributions(const Copy& header) {
  return is_within(header.folder, "/usr/include") || is_within(header.folder, "/usr/lib");
}

bool is_for_another_platform(const Copy& header) {
  static const Pattern platform(
      R"((?i)(?:^|[/_.-])(?:msvc\d*|win(?:32|64|dows)|mingw\d*|cygwin|darwin|macosx?|osx|ios|android|msdos)(?:$|[/_.-]))");
  const fs::path project = real_path(".");
  return is_within(header.folder, project) &&
         platform.found_in(header.folder.lexically_relative(project).native());
}

}  // namespace

Copies libraries_beside(const Copy& header, const Need& need) {
  if (is_distributions(header)) {
    return {};
  }
  const fs::path tree = tree_of(header);
  Paths folders = folders_in_prefix(Need::Kind::link_library, tree);
  folders.push_back(header.folder);
  if (is_within(tree, real_path("."))) {  // it may be built anywhere below
    const auto is_library = [](const fs::path&, std::string_view name) {
      return name.starts_with("lib");
    };
    for (const fs::path& library :
         search_tree(tree, {[](const fs::path&) { return true; }, is_library}).files) {
      folders.push_back(library.parent_path());
    }
  }
  return libraries_in(distinct_folders(folders), header, need, /*is_beside=*/true);
}

std::optional<std::string> objection_to_origin(const Copy& header, const Need& need,
                                               const Environment& environment) {
  if (is_for_another_platform(header)) {
    return "is meant for another platform";
  }
  if (is_distributions(header) || !libraries_beside(header, need).empty()) {
    return std::nullopt;
  }
  Paths folders = searched_folders(Need::Kind::link_library, environment);
  std::ranges::copy(environment.path_list("LD_LIBRARY_PATH"), std::back_inserter(folders));
  if (const Copies others = libraries_in(folders, header, need, /*is_beside=*/false);
      !others.empty()) {
    return format("does not come with {}, so it may describe another build of that library",
                  others.front().path());
  }
  for (const std::string& name : need.linked_libraries) {
    if (is_header_of(need.name, name) && !is_part_of_c_library(name)) {
      return format("does not come with the library that the build links as -l{}", name);
    }
  }
  return std::nullopt;
}

bool is_header_of(const std::string& header, const std::string& name) {
  const auto bare = [](const std::string& text) {
    std::string word = lower_case(text.substr(0, text.find_first_of("./")));
    word.erase(0, word.starts_with("lib") ? 3 : 0);
    word.resize(word.size() - (word.ends_with("lib") ? 3 : 0));
    return word.substr(0, word.find_last_not_of("0123456789") + 1);
  };
  return !bare(name).empty() && bare(header) == bare(name);
}

}  // namespace underpin
