#include "diagnose/checks/missing_file.h"

#include "base/pattern.h"
#include "base/platform.h"
#include "diagnose/checks/missing_mpi.h"
#include "diagnose/checks/python_command.h"
#include "diagnose/checks/tool_version.h"
#include "elf/elf_file.h"
#include "knowledge/providers.h"
#include "machine/places.h"
#include "supply/header_origin.h"

namespace underpin {
namespace {

Paths named_include_folders(const Clue& clue, const Failure& failure) {
  static const Pattern option(R"((?:^|\s)-(?:I|isystem) ?(/\S+))");
  Strings lines = clue.lines_before();
  lines.push_back(join(failure.words(), " "));
  Paths folders;
  for (const std::string& line : lines) {
    for (const std::string& folder : option.find_all(line)) {
      append_once(folders, plain_folder(folder));
    }
  }
  // Of the packages that have such a header in a folder of their own, the project has chosen one.
  for (const fs::path& top : failure.environment.path_list("C_INCLUDE_PATH")) {
    const bool is_prefix = is_in_store(top) && top.native().ends_with("/usr/include");
    for (const std::string& side : is_prefix ? list_folder(top) : Strings()) {
      if (is_file(top / side / clue.subject)) {
        append_once<fs::path>(folders, "/usr/include/" + side);
      }
    }
  }
  return folders;
}

Strings linked_libraries(const Clue& clue, const Failure& failure) {
  static const Pattern option(R"((?:^|\s)-l(\w[\w+.-]*))");
  const Strings lines = clue.lines_before();
  Strings names = option.find_all(join(failure.words(), " "));
  for (const std::string& line : lines) {
    if (!clue.actor().empty() && contains_text(line, clue.actor())) {
      std::ranges::copy(option.find_all(line), std::back_inserter(names));
    }
  }
  return names;
}

/// A repair has taken the header from a tree that lacks the library. One from elsewhere would not
/// be the library that the header describes.
bool blame_header_without_library(Finding& finding, const Failure& failure) {
  const Paths users_own = failure.user_environment.path_list("C_INCLUDE_PATH");
  for (const fs::path& folder : failure.environment.path_list("C_INCLUDE_PATH")) {
    for (const std::string& header :
         contains(users_own, folder) ? Strings() : list_folder(folder)) {
      const fs::path file = real_path(folder / header);
      if (is_header_of(header, finding.subject) && !is_in_store(file) &&
          !is_within(file, "/usr/include")) {
        finding.observe(
            format("a repair gives the compiler {}, but the library is not installed with it",
                   short_path(file)));
        finding.remedies.push_back(
            {"build the library that belongs to that header, or undo that repair and install the "
             "library's development package"});
        return true;
      }
    }
  }
  return false;
}

/// A library without its development package has only its numbered name. With several numbers,
/// which one the headers belong to cannot be told.
void offer_development_link(Finding& finding, const Failure& failure) {
  const auto package = std::ranges::find_if(finding.remedies, [](const Remedy& remedy) {
    return std::holds_alternative<UnpackPackage>(remedy.action);
  });
  if (package == finding.remedies.end()) {
    return;
  }
  const std::string name = format("lib{}.so", finding.subject);
  Copies copies = failure.supplier().copies().other_versions({Need::Kind::library, name});
  std::erase_if(copies, [](const Copy& copy) {
    return ElfFile(copy.path()).architecture() != Architecture::native();
  });
  if (copies.empty() || std::ranges::any_of(copies, [&](const Copy& copy) {
        return ElfFile(copy.path()).soname() != ElfFile(copies.front().path()).soname();
      })) {
    return;
  }
  const Copy& copy = copies.front();
  finding.observe(format("{} is here, without the link {} that the linker looks for",
                         short_path(copy.path()), name));
  finding.remedies.insert(package, failure.supplier().use_copy_as(
                                       copy, name, {Need::Kind::link_library, finding.subject}));
}

}  // namespace

void check_missing_header(Finding& finding, const Clue& clue, const Failure& failure) {
  const fs::path header = clue.subject;
  if (header.is_absolute() || header.native().starts_with('.') || contains(header, "..")) {
    finding.remedies.push_back(
        {"it is included by its path: generate the file, or correct the path"});
    return;
  }
  if (header == "Python.h" && offer_python_headers(finding, clue, failure)) {
    return;
  }
  failure.supplier().offer_unless_present(
      finding,
      {.kind = Need::Kind::header,
       .name = header,
       .importers = failure.files_called(clue.actor()),
       .include_folders = named_include_folders(clue, failure),
       .linked_libraries = linked_libraries(clue, failure)},
      "this compiler does not look there: check for conda's or a cross compiler, -nostdinc or "
      "--sysroot, and install the package for that compiler");
  offer_compiler_with_header(finding, clue, failure);
  if (header == "mpi.h") {
    offer_mpi_for_building(finding, failure);
  }
}

void check_missing_link_library(Finding& finding, const Clue& clue, const Failure& failure) {
  static const Pattern file_name(R"(/|\.(?:so|a|o)\b)");
  if (file_name.found_in(clue.subject)) {
    return;
  }
  if (blame_header_without_library(finding, failure)) {
    return;
  }
  failure.supplier().offer_unless_present(
      finding, {Need::Kind::link_library, finding.subject},
      "the linker cannot use it here: check for -static, -m32, and conda's or a cross compiler");
  offer_development_link(finding, failure);
}

}  // namespace underpin
