#include "supply/variable_mistakes.h"

#include "machine/lost_folders.h"
#include "machine/start_up_files.h"

namespace underpin {

Paths report_misspellings(Finding& finding, const Need& need, const Environment& environment) {
  Strings variables = {need.search_variable()};
  if (need.kind == Need::Kind::header) {
    variables.insert(variables.end(), {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"});
  }
  Paths folders;
  for (const std::string& variable : variables) {
    for (const Misspelling& slip : find_misspellings(environment, variable)) {
      if (!find_copies(need, slip.folders).empty()) {
        report_misspelling(finding, slip, environment);
        folders.insert(folders.end(), slip.folders.begin(), slip.folders.end());
      }
    }
  }
  return folders;
}

void report_misspelling(Finding& finding, const Misspelling& slip, const Environment& environment) {
  finding.observe(format("{} contains its folder, but the correct variable name is {}",
                         slip.written, slip.meant));
  std::string place = "where it is set";
  if (const auto assignment = find_assignment(environment, slip.written)) {
    place = format("at {}:{}", assignment->file, assignment->line);
  }
  finding.remedies.push_back(
      {format("to fix this permanently, change {} to {} {}", slip.written, slip.meant, place)});
}

Paths report_lost_folders(Finding& finding, const Need& need, const Environment& environment) {
  const std::string variable = need.search_variable();
  for (const auto& [folder, place] : find_lost_folders(environment, variable)) {
    if (!find_copies(need, {folder}).empty()) {
      finding.observe(format("{}:{} puts its folder in {}, but the command did not get that value",
                             place.file, place.line, variable));
      finding.remedies.push_back(
          {contains(environment.path_list(variable), variable)
               ? format(
                     "to fix this permanently, write ${0} where a later line has {0} without its $",
                     variable)
               : format("to fix this permanently, check that the line exports {}, that no later "
                        "line overwrites it, and that this shell has read the file",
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
      {{unexpanded_home,
        "whose start was not expanded by the shell, for example because of quotes"},
       {carriage_return, "which ends in a carriage return (a Windows line ending)"},
       {file_inside, "which is a file and not its folder"},
       {folder_above, "which is the parent of the right folder"}});
  const std::string variable = need.search_variable();
  if (const auto miss = find_near_miss(environment, variable, copy.folder)) {
    finding.observe(format("{} has {}, {}", variable, miss->entry, faults.of(miss->kind)));
    finding.remedies.push_back(
        {miss->kind == carriage_return
             ? format(
                   "to fix this permanently, save the script that sets {} with Unix line endings",
                   variable)
             : format("to fix this permanently, write {} where {} is set", copy.folder, variable)});
  }
}

void report_variable_of_other_tool(Finding& finding, const Need& need,
                                   const Environment& environment) {
  const bool is_loading = need.kind == Need::Kind::library;
  const char* other = is_loading ? "LIBRARY_PATH" : "LD_LIBRARY_PATH";
  if ((is_loading || need.kind == Need::Kind::link_library) &&
      !find_copies(need, environment.path_list(other)).empty()) {
    finding.observe(format("{} contains its folder, but {} reads {}", other,
                           is_loading ? "the loader" : "the linker", need.search_variable()));
  }
}

}  // namespace underpin
