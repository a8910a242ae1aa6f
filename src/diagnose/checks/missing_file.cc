#include "diagnose/checks/missing_file.h"

#include "base/pattern.h"
#include "base/platform.h"
#include "diagnose/checks/missing_mpi.h"
#include "diagnose/checks/python_command.h"
#include "diagnose/checks/tool_version.h"
#include "diagnose/supply.h"
#include "elf/elf_file.h"
#include "knowledge/providers.h"
#include "machine/copies.h"

namespace underpin {
namespace {

Paths named_include_folders(const Clue& clue) {
  static const Pattern option(R"((?:^|\s)-(?:I|isystem) ?(/\S+))");
  Paths folders;
  for (const std::string& line : clue.lines_before()) {
    for (const std::string& folder : option.find_all(line)) {
      append_once(folders, plain_folder(folder));
    }
  }
  return folders;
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
  std::vector<Copy> copies =
      find_other_versions(name, likely_folders(Need::Kind::library, failure.user_environment));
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
  finding.remedies.insert(
      package, use_copy_as(copy, name, {Need::Kind::link_library, finding.subject}, failure));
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
  supply_unless_present(
      finding,
      {.kind = Need::Kind::header, .name = header, .include_folders = named_include_folders(clue)},
      system_include_folders(),
      "this compiler does not look there: check for conda's or a cross compiler, -nostdinc or "
      "--sysroot, and install the package for that compiler",
      failure);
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
  supply_unless_present(
      finding, {Need::Kind::link_library, finding.subject},
      {fs::path("/usr/lib") / host_triplet, "/usr/lib64", "/usr/lib", "/usr/local/lib"},
      "this link cannot use it: check for -static, -m32, and conda's or a cross compiler", failure);
  offer_development_link(finding, failure);
}

}  // namespace underpin
