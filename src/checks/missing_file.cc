#include "checks/missing_file.h"

#include "base/pattern.h"
#include "base/platform.h"
#include "checks/missing_mpi.h"
#include "checks/mpi_launcher.h"
#include "checks/python_command.h"
#include "checks/tool_version.h"
#include "diagnose/supply.h"
#include "elf/elf_file.h"
#include "knowledge/providers.h"
#include "machine/copies.h"

namespace underpin {
namespace {

/// Says so if one of `searched` has the file, and otherwise adds the ways to supply it.
void supply_unless_present(Finding& finding, const Need& need, Paths searched,
                           const std::string& advice_if_present, const Failure& failure) {
  std::ranges::copy(failure.environment.path_list(need.search_variable()),
                    std::back_inserter(searched));
  const std::vector<Copy> present = find_copies(need, searched);
  if (present.empty()) {
    add_ways_to_supply(finding, need, failure);
    return;
  }
  finding.observe(format("{} is installed, in a folder that is normally searched",
                         short_path(present.front().path())));
  finding.remedies.push_back({advice_if_present});
}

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

/// Programs on PATH whose name is one slip away, or the same with a version.
Strings similar_programs(const std::string& name, const Environment& environment) {
  constexpr std::size_t shortest_telling_name = 4;
  Strings similar;
  for (const fs::path& folder : environment.path_list("PATH")) {
    for (const std::string& other : list_folder(folder)) {
      const bool is_versioned =
          other.starts_with(name) && other.size() > name.size() &&
          other.find_first_not_of("-.0123456789", name.size()) == std::string::npos;
      const bool is_near = name.size() >= shortest_telling_name && edit_distance(name, other) == 1;
      if ((is_versioned || is_near) && is_program(folder / other)) {
        append_once(similar, other);
      }
    }
  }
  return similar;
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

void check_missing_tool(Finding& finding, const Clue& clue, const Failure& failure) {
  if (finding.subject.empty()) {
    return;
  }
  if (contains(finding.subject, '/')) {
    finding.summary = format("there is no program {}", finding.subject);
    const fs::path name = fs::path(finding.subject).filename();
    if (const auto other = failure.environment.find_program(name.native())) {
      finding.observe(format("{} is on PATH", *other));
    }
    finding.remedies.push_back(
        {"it is run by its path: install it there, or correct the variable or cache that names "
         "it"});
    return;
  }
  const std::optional<Need> of_module = contains_text(clue.line.text, "Could NOT find")
                                            ? sought_by_find_module(finding.subject)
                                            : std::nullopt;
  const Need need = of_module.value_or(Need{Need::Kind::program, finding.subject});
  const Strings similar = similar_programs(need.name, failure.environment);
  if (!similar.empty()) {
    finding.observe(format("similar names on PATH: {}", join_first(similar, 4)));
  }
  supply_unless_present(
      finding, need, {},
      "check whether the command changes PATH, or runs in a container or on another machine, and "
      "whether the program's own interpreter exists",
      failure);
  if (is_mpi_wrapper(need.name)) {
    offer_mpi_for_building(finding, failure);
  } else if (need.name == "mpiexec" || need.name == "mpirun") {
    offer_matching_launcher(finding, failure);
  }
}

}  // namespace underpin
