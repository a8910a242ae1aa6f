#include "diagnose/checks/missing_package.h"

#include "cmake/project.h"
#include "diagnose/checks/build_folder.h"
#include "diagnose/checks/missing_mpi.h"
#include "diagnose/checks/python_packages.h"
#include "diagnose/supply.h"
#include "knowledge/providers.h"
#include "machine/conda.h"
#include "machine/copies.h"
#include "supply/install_command.h"

namespace underpin {
namespace {

/// The file that a call such as find_library(VARIABLE NAMES z) looks for first.
std::optional<Need> sought_by(const CmakeCall& call) {
  static const Pattern plain_name(R"(^\w[\w/.+-]*$)");
  static const Pattern library_file(R"(^lib([\w+-]+)\.(?:so|a)$)");
  const std::size_t first = call.arguments.size() > 1 && call.arguments[1] == "NAMES" ? 2 : 1;
  if (call.arguments.size() <= first || !plain_name.found_in(call.arguments[first])) {
    return std::nullopt;
  }
  const std::string& name = call.arguments[first];
  if (call.name == "find_library") {
    const Strings stems = library_file.find_all(name);
    return Need{Need::Kind::link_library, stems.empty() ? name : stems.front()};
  }
  return Need{call.name == "find_program" ? Need::Kind::program : Need::Kind::header, name};
}

/// What the project's own find_* calls for the subject have left NOTFOUND in the cache.
std::optional<Need> need_of_failed_search(const Clue& clue, const Failure& failure) {
  CmakeCache cache = cmake_cache_of(failure);
  if (!is_folder(cache["CMAKE_HOME_DIRECTORY"])) {
    return std::nullopt;
  }
  for (const CmakeCall& call : CmakeProject(cache["CMAKE_HOME_DIRECTORY"]).searches()) {
    const std::string& variable = call.arguments.front();
    const std::optional<Need> need = sought_by(call);
    const bool is_meant = contains_text(lower_case(variable), lower_case(clue.subject)) ||
                          (need && need->name == clue.subject);
    if (need && is_meant && cache[variable].ends_with("-NOTFOUND")) {
      return need;
    }
  }
  return std::nullopt;
}

/// What a configure script looked for in vain just before it gave up.
std::optional<Need> need_of_last_probe(const Clue& clue) {
  static const Pattern probe(
      R"(checking for (?:\w+ in -l(?P<library>[\w+.-]+)|(?P<header>[\w/.+-]+\.h)|(?P<program>[\w.+-]+-config))\.\.\. no\n(?:checking for \S+ )?$)");
  auto groups = probe.match(clue.context);
  if (!groups) {
    return std::nullopt;
  }
  if (const std::string& library = (*groups)["library"]; !library.empty()) {
    return Need{Need::Kind::link_library, library};
  }
  const std::string& header = (*groups)["header"];
  return header.empty() ? Need{Need::Kind::program, (*groups)["program"]}
                        : Need{Need::Kind::header, header};
}

/// The file whose absence the message means, if its wording or the project shows that.
std::optional<Need> need_behind(const Clue& clue, const Failure& failure) {
  static const Pattern of_pkg_config(
      R"(No package '|pkg-?config|required by '|Package requirements|Dependency (?:lookup|"))");
  static const Pattern of_config_mode("By not providing|package configuration file");
  static const Pattern of_meson_library(R"(ERROR: C\S* (?:shared or static )?library)");
  if (of_pkg_config.found_in(clue.line.text)) {
    return Need{Need::Kind::pkg_config, clue.subject};
  }
  if (of_config_mode.found_in(clue.line.text)) {
    return Need{Need::Kind::cmake_package, clue.subject};
  }
  if (of_meson_library.found_in(clue.line.text)) {
    return Need{Need::Kind::link_library, clue.subject};
  }
  const std::optional<Need> own = need_of_failed_search(clue, failure);
  const std::optional<Need> known = own ? own : sought_by_find_module(clue.subject);
  return known ? known : need_of_last_probe(clue);
}

/// CMake's find_* calls do not read the compiler's variables, so a copy goes by its prefix.
void offer_copies_by_prefix(Finding& finding) {
  for (Remedy& remedy : finding.remedies) {
    const auto* copy = std::get_if<UseCopy>(&remedy.action);
    if (copy == nullptr) {
      continue;
    }
    const bool is_usual = contains(Strings{"include", "lib"}, copy->folder.filename());
    const fs::path prefix = is_usual ? copy->folder.parent_path() : copy->folder;
    remedy = {format("put {} on CMAKE_PREFIX_PATH", short_path(prefix)),
              shell_append("CMAKE_PREFIX_PATH", prefix.native())};
    if (!is_conda_prefix(prefix)) {  // which would supply every other package too
      remedy.action = Adjust{
          {{{"CMAKE_PREFIX_PATH", Exposure::Mode::append, Exposure::Base::machine, prefix}}}};
    }
  }
}

}  // namespace

void check_missing_package(Finding& finding, const Clue& clue, const Failure& failure) {
  if (clue.subject.empty() || contains(clue.subject, '/') || clue.signature->name == "no-release" ||
      blame_cpu_only_torch(finding, clue)) {
    return;
  }
  if (clue.subject == "MPI" || clue.subject.starts_with("MPI_") ||
      (clue.subject.starts_with("mpi-") && build_folder_of(failure))) {
    finding.subject = "MPI";
    finding.summary = "the configure step does not find MPI";
    offer_mpi_for_building(finding, failure);
    if (const auto install = install_known_package("MPI", failure.user_environment)) {
      finding.remedies.push_back(*install);
    }
    return;
  }
  const std::optional<Need> need = need_behind(clue, failure);
  const std::vector<Copy> installed =
      need ? find_copies(*need, likely_folders(need->kind, {})) : std::vector<Copy>();
  const auto is_searched = [](const Copy& copy) {
    return is_within(copy.folder, "/usr/lib") || is_within(copy.folder, "/usr/share") ||
           copy.folder == "/usr/include";
  };
  if (const auto copy = std::ranges::find_if(installed, is_searched); copy != installed.end()) {
    finding.observe(format("{} is here, in a folder that is normally searched", copy->path()));
    return;
  }
  if (const auto program = need && need->kind == Need::Kind::program
                               ? failure.environment.find_program(need->name)
                               : std::nullopt) {
    finding.observe(format("{} is on PATH", *program));
    return;
  }
  if (need) {
    add_ways_to_supply(finding, *need, failure);
  }
  if (need && (need->kind == Need::Kind::header || need->kind == Need::Kind::link_library) &&
      build_folder_of(failure)) {
    offer_copies_by_prefix(finding);
  }
  if (const auto install = install_known_package(clue.subject, failure.user_environment);
      install && std::ranges::none_of(finding.remedies, &Remedy::needs_root)) {
    finding.remedies.push_back(*install);
  }
}

}  // namespace underpin
