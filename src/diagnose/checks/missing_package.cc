#include "diagnose/checks/missing_package.h"

#include "cmake/project.h"
#include "diagnose/checks/build_folder.h"
#include "diagnose/checks/missing_module.h"
#include "diagnose/checks/missing_mpi.h"
#include "diagnose/checks/python_packages.h"
#include "knowledge/providers.h"
#include "machine/conda.h"
#include "machine/places.h"
#include "python/choice.h"
#include "supply/install_command.h"

namespace underpin {
namespace {

/// What the project's own find_* calls for the subject have left NOTFOUND in the cache.
std::optional<Need> need_of_failed_search(const Clue& clue, const Failure& failure) {
  CmakeCache cache = cmake_cache_of(failure);
  if (!is_folder(cache["CMAKE_HOME_DIRECTORY"])) {
    return std::nullopt;
  }
  for (const CmakeCall& call : CmakeProject(cache["CMAKE_HOME_DIRECTORY"]).searches()) {
    const std::string& variable = call.arguments.front();
    const Needs needs = sought_by(call);
    if (!needs.empty() && cache[variable].ends_with("-NOTFOUND") &&
        (contains_text(lower_case(variable), lower_case(clue.subject)) ||
         needs.front().name == clue.subject)) {
      return needs.front();
    }
  }
  return std::nullopt;
}

/// What a configure script looked for in vain just before it gave up.
std::optional<Need> need_of_last_probe(const Clue& clue) {
  static const Pattern probe(
      R"(checking for (?:\w+ in -l(?P<library>[\w+.-]+)|(?P<header>[\w/.+-]+\.h)|(?P<program>[\w.+-]+-config)|(?P<module>[\w.+-]+) [<>=]+ [\d.]+)\.\.\. no\n(?:checking for \S+ )?$)");
  auto groups = probe.match(clue.context);
  if (!groups) {
    return std::nullopt;
  }
  if (const std::string& library = (*groups)["library"]; !library.empty()) {
    return Need{Need::Kind::link_library, library};
  }
  if (const std::string& module = (*groups)["module"]; !module.empty()) {
    return Need{Need::Kind::pkg_config, module};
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
  if (matches_any({"*.h", "*.hpp"}, clue.subject)) {
    return Need{Need::Kind::header, clue.subject};
  }
  if (of_meson_library.found_in(clue.line.text)) {
    return Need{Need::Kind::link_library, clue.subject};
  }
  const std::optional<Need> own = need_of_failed_search(clue, failure);
  const std::optional<Need> known = own ? own : sought_by_find_module(clue.subject);
  return known ? known : need_of_last_probe(clue);
}

/// The files by which a build would find a library that a message only names.
Needs files_of_package(const std::string& subject) {
  const std::string name = lower_case(subject);
  const std::string bare = name.substr(name.starts_with("lib") && name.size() > 3 ? 3 : 0);
  return {{Need::Kind::link_library, bare},
          {Need::Kind::pkg_config, bare},
          {Need::Kind::pkg_config, "lib" + bare},
          {Need::Kind::pkg_config, subject},
          {Need::Kind::cmake_package, subject}};
}

std::optional<Copy> first_present(const Needs& meanings, const Failure& failure) {
  for (const Need& need : meanings) {
    if (const Copies copies = find_copies(need, searched_folders(need.kind, failure.environment));
        !copies.empty()) {
      return copies.front();
    }
  }
  return std::nullopt;
}

Remedy package_with_any_of(const Needs& meanings, const Failure& failure) {
  return failure.supplier().package_remedy(
      {meanings.front(), {meanings.begin() + 1, meanings.end()}});
}

/// CMake's FindPython lists the components that it lacks. The distribution has them for its own
/// Python alone.
bool offer_parts_of_python(Finding& finding, const Clue& clue, const Failure& failure) {
  const fs::path python = matches_any({"Python", "Python3", "PythonLibs"}, clue.subject)
                              ? python_of_build(failure)
                              : "";
  if (!is_distribution_python(python)) {
    return false;
  }
  const fs::path headers = "/usr/include" / real_path(python).filename();
  Needs needs;
  if (!is_file(headers / "Python.h") &&
      find_copies({Need::Kind::header, "Python.h"},
                  searched_folders(Need::Kind::header, failure.environment))
          .empty()) {
    needs.push_back({.kind = Need::Kind::header, .name = "Python.h", .include_folders = {headers}});
  }
  if (contains_text(clue.line.text, "NumPy") && !has_module(python, "numpy", failure.environment)) {
    needs.push_back({Need::Kind::python_module, "numpy"});
  }
  for (const Need& need : needs) {
    finding.observe(format("{} lacks {}", python, need.name));
  }
  if (!needs.empty()) {
    finding.remedies.push_back(
        failure.supplier().package_remedy({needs.front(), {}, {needs.begin() + 1, needs.end()}}));
  }
  return !needs.empty();
}

}  // namespace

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

void check_missing_package(Finding& finding, const Clue& clue, const Failure& failure) {
  if (contains_text(clue.line.text, "@INC")) {
    finding.summary =
        format("Perl cannot find the module {}", replace_all(clue.subject, "/", "::"));
    failure.supplier().offer_unless_present(finding,
                                            {Need::Kind::perl_module, clue.subject + ".pm"},
                                            "check which Perl the command runs");
    return;
  }
  if (clue.subject.empty() || contains(clue.subject, '/') || clue.traits.name == "no-release" ||
      blame_cpu_only_torch(finding, clue)) {
    return;
  }
  if (clue.subject == "MPI" || clue.subject.starts_with("MPI_") ||
      (clue.subject.starts_with("mpi-") && build_folder_of(failure))) {
    finding.subject = "MPI";
    finding.summary = "the configure step cannot find MPI";
    offer_mpi_for_building(finding, failure);
    if (const auto install = install_known_package("MPI", failure.user_environment)) {
      finding.remedies.push_back(*install);
    }
    return;
  }
  if (offer_parts_of_python(finding, clue, failure)) {
    return;
  }
  const std::optional<Need> need = need_behind(clue, failure);
  const Needs meanings = need ? Needs{*need} : files_of_package(clue.subject);
  if (const std::optional<Copy> present = first_present(meanings, failure)) {
    finding.observe(format("{} is here, in a folder that is normally searched", present->path()));
    return;
  }
  if (need) {
    failure.supplier().offer(finding, *need);
  } else if (!failure.command.empty()) {
    finding.remedies.push_back(package_with_any_of(meanings, failure));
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

void check_required_version(Finding& finding, const Clue& clue, const Failure& failure) {
  if (clue.traits.name != "version-required" || failure.command.empty() || clue.subject.empty()) {
    return;
  }
  const std::optional<Need> need = need_of_last_probe(clue);
  const Needs meanings = need ? Needs{*need} : files_of_package(clue.subject);
  if (first_present(meanings, failure)) {
    return;
  }
  if (need) {
    finding.cause = Cause::missing_package;
    finding.summary = format("the configure step cannot find {}", clue.subject);
    failure.supplier().offer(finding, *need);
  } else {
    finding.summary =
        format("the configure step cannot find the required version of {}", clue.subject);
    finding.remedies.push_back(package_with_any_of(meanings, failure));
  }
}

}  // namespace underpin
