#include "diagnose/supply.h"

#include "base/escape.h"
#include "base/pattern.h"
#include "knowledge/providers.h"
#include "machine/copies.h"
#include "machine/lost_folders.h"
#include "machine/start_up_files.h"
#include "supply/fitness.h"
#include "supply/install_command.h"

namespace underpin {
namespace {

constexpr std::size_t most_copies_judged = 12;
constexpr std::size_t most_copies_offered = 2;
constexpr std::size_t most_objections_shown = 3;

std::string_view search_path_name(Need::Kind kind) {
  constexpr auto names = make_names<Need::Kind>({{Need::Kind::library, "the library path"},
                                                 {Need::Kind::link_library, "the linker's path"},
                                                 {Need::Kind::header, "the include path"},
                                                 {Need::Kind::program, "PATH"},
                                                 {Need::Kind::pkg_config, "PKG_CONFIG_PATH"},
                                                 {Need::Kind::cmake_package, "CMAKE_PREFIX_PATH"},
                                                 {Need::Kind::python_module, "PYTHONPATH"}});
  return names.of(kind);
}

/// Misspelt variables that would have led to the file.
std::vector<Misspelling> telling_misspellings(const Need& need, const Environment& environment) {
  Strings variables = {need.search_variable()};
  if (need.kind == Need::Kind::header) {
    variables.insert(variables.end(), {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"});
  }
  std::vector<Misspelling> telling;
  for (const std::string& variable : variables) {
    for (const Misspelling& slip : find_misspellings(environment, variable)) {
      if (!find_copies(need, slip.folders).empty()) {
        telling.push_back(slip);
      }
    }
  }
  return telling;
}

/// The folders with the file that a script gives to the search path, in vain.
Paths report_lost_folders(Finding& finding, const Need& need, const Environment& environment) {
  const std::string variable = need.search_variable();
  for (const auto& [folder, place] : find_lost_folders(environment, variable)) {
    if (!find_copies(need, {folder}).empty()) {
      finding.observe(format("{}:{} puts its folder in {}, but the command did not get that",
                             place.file, place.line, variable));
      finding.remedies.push_back(
          {contains(environment.path_list(variable), variable)
               ? format("for good, write ${0} where a later line has {0} without its $", variable)
               : format("for good, see that the line exports {}, that no later one overwrites it, "
                        "and that this shell has read the file",
                        variable)});
      return {folder};
    }
  }
  return {};
}

void report_near_miss(Finding& finding, const Need& need, const Copy& copy,
                      const Environment& environment) {
  using enum NearMiss::Kind;
  constexpr auto faults = make_names<NearMiss::Kind>(
      {{unexpanded_home, "whose start no shell has expanded, as happens inside quotes"},
       {carriage_return, "which ends in a carriage return, as from a script saved on Windows"},
       {file_inside, "which is a file and not its folder"},
       {folder_above, "which is one folder too high"}});
  const std::string variable = need.search_variable();
  if (const auto miss = find_near_miss(environment, variable, copy.folder)) {
    finding.observe(format("{} has {}, {}", variable, miss->entry, faults.of(miss->kind)));
    finding.remedies.push_back(
        {miss->kind == carriage_return
             ? format("for good, save the script that sets {} with Unix line endings", variable)
             : format("for good, write {} where {} is set", copy.folder, variable)});
  }
}

/// The linker and the loader each have a variable, and neither reads the other's.
void report_variable_of_other_tool(Finding& finding, const Need& need,
                                   const Environment& environment) {
  const bool is_loading = need.kind == Need::Kind::library;
  const char* other = is_loading ? "LIBRARY_PATH" : "LD_LIBRARY_PATH";
  if ((is_loading || need.kind == Need::Kind::link_library) &&
      !find_copies(need, environment.path_list(other)).empty()) {
    finding.observe(format("{} names a folder that has it, but {} reads {}", other,
                           is_loading ? "the loader" : "the linker", need.search_variable()));
  }
}

Remedy use_copy(const Copy& copy, const Need& need, const Failure& failure) {
  const Strings only = entries_to_expose(copy, need, failure.environment);
  const std::string_view path_name = search_path_name(need.kind);
  if (only.empty()) {
    return {format("put {} on {}", short_path(copy.folder), path_name),
            shell_append(need.search_variable(), copy.folder.native()), false,
            UseCopy{need, copy.folder}};
  }
  return {format("put {} on {}, without the files beside it that would hide others",
                 short_path(copy.path()), path_name),
          failure.fix_command(), false, UseCopy{need, copy.folder, only}};
}

/// The copies that fit. Each of the others becomes evidence.
std::vector<Copy> judge_copies(Finding& finding, const Need& need, const Paths& folders,
                               const Failure& failure) {
  std::vector<Copy> copies = find_copies(need, folders);
  copies.resize(std::min(copies.size(), most_copies_judged));
  std::vector<Copy> fitting;
  std::size_t objections = 0;
  for (const Copy& copy : copies) {
    Environment with_copy = failure.environment;
    with_copy.append_path(need.search_variable(), copy.folder);
    if (const auto objection = objection_to(copy, need, with_copy)) {
      if (++objections <= most_objections_shown) {
        finding.observe(format("{} {}", short_path(copy.path()), *objection));
      }
    } else if (fitting.size() < most_copies_offered) {
      finding.observe(
          format("{} is here, in a folder that is not searched", short_path(copy.path())));
      fitting.push_back(copy);
    }
  }
  return fitting;
}

void offer_package(Finding& finding, const Need& need, const Failure& failure) {
  const Provider provider = provider_of(need);
  const std::string summary =
      provider.conda_only
          ? format("unpack {} from conda-forge into your cache", provider.conda)
          : format("look for a package that has {}, and unpack it into your cache", need.label());
  finding.remedies.push_back({summary, failure.fix_command(), false, UnpackPackage{need}});
  if (!need.conda_package.empty()) {
    return;
  }
  std::optional<Remedy> lasting = install_package_with(need, failure.user_environment);
  if (!lasting && failure.command.empty()) {
    lasting = search_packages_for(need.file_names().front(), failure.user_environment);
  }
  if (lasting) {
    finding.remedies.push_back(*lasting);
  }
}

}  // namespace

Remedy use_copy_as(const Copy& copy, const std::string& name, const Need& need,
                   const Failure& failure) {
  const Exposure renamed{need.search_variable(),  Exposure::Mode::append,
                         Exposure::Base::machine, copy.folder,
                         {copy.file_name},        {name}};
  return {format("give the {} {} as {}", need.kind == Need::Kind::library ? "loader" : "linker",
                 short_path(copy.path()), name),
          failure.fix_command(), false, Adjust{{{renamed}}}};
}

Environment variables_in_sight(const Failure& failure) {
  static const Pattern assignment(R"(^(?P<name>[A-Za-z_]\w*)=(?P<value>.+))");
  Environment environment = failure.user_environment;
  for (const std::string& word : failure.words()) {
    if (auto groups = assignment.match(word); groups && !environment.get((*groups)["name"])) {
      environment.set((*groups)["name"], replace_all((*groups)["value"], "$PWD", "."));
    }
  }
  return environment;
}

void report_misspelling(Finding& finding, const Misspelling& slip, const Environment& environment) {
  finding.observe(format("{} names the folder that has it, but the variable is spelt {}",
                         slip.written, slip.meant));
  std::string place = "where it is set";
  if (const auto assignment = find_assignment(environment, slip.written)) {
    place = format("at {}:{}", assignment->file, assignment->line);
  }
  finding.remedies.push_back(
      {format("for good, change {} to {} {}", slip.written, slip.meant, place)});
}

void add_ways_to_supply(Finding& finding, const Need& need, const Failure& failure) {
  const Environment variables = variables_in_sight(failure);
  const std::vector<Misspelling> slips = telling_misspellings(need, variables);
  Paths first = report_lost_folders(finding, need, failure.environment);
  for (const Misspelling& slip : slips) {
    report_misspelling(finding, slip, variables);
    first.insert(first.end(), slip.folders.begin(), slip.folders.end());
  }
  report_variable_of_other_tool(finding, need, variables);
  if (need.kind == Need::Kind::library) {  // an earlier repair may have shown it to the linker
    std::ranges::copy(failure.environment.path_list("LIBRARY_PATH"), std::back_inserter(first));
  }

  const Provider provider = provider_of(need);
  const std::vector<Copy> fitting =
      judge_copies(finding, need, likely_folders(need.kind, variables, first), failure);
  if (!fitting.empty()) {
    report_near_miss(finding, need, fitting.front(), variables);
  }
  if (provider.is_advice_only() && slips.empty()) {
    finding.cause = fitting.empty() ? provider.cause.value_or(finding.cause) : finding.cause;
    finding.remedies.push_back({provider.advice});
    return;
  }
  std::vector<Remedy> repairs;
  repairs.reserve(fitting.size());
  for (const Copy& copy : fitting) {
    repairs.push_back(use_copy(copy, need, failure));
  }
  finding.remedies.insert(finding.remedies.begin(), repairs.begin(), repairs.end());
  if (!fitting.empty() || provider.is_advice_only()) {
    return;
  }
  finding.observe("no copy that fits is in this project or in the usual places on this machine");
  offer_package(finding, need, failure);
  if (!provider.hint.empty()) {
    finding.remedies.push_back({provider.hint});
  }
}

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

}  // namespace underpin
