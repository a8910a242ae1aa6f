#include "repair/failed_step.h"

#include "base/pattern.h"
#include "loader/loader.h"
#include "machine/places.h"
#include "python/site.h"
#include "repair/make_targets.h"
#include "repair/scripts.h"
#include "supply/copies.h"

namespace underpin {
namespace {

bool is_meant_to_be_empty(const fs::path& file) {
  static const Strings names = {".*",    "*stamp*", "*lock",       "*.log",
                                "*.err", "*.done",  "__init__.py", "py.typed"};
  return matches_any(names, file.filename());
}

/// The files that the command's scripts redirect output to, and that the run has left empty.
Paths find_empty_outputs(const Strings& command, const Relayed& run,
                         const Environment& environment) {
  static const Pattern redirection(R"((?:^|[^2>])>\s*["']?([\w./+-]+))");
  Paths found;
  for (const std::string& text : texts_behind(command, environment)) {
    for (const std::string& name : redirection.find_all(text)) {
      if (is_file(name) && was_written_in(run, name) && fs::is_empty(name) &&
          !is_meant_to_be_empty(name)) {
        append_once(found, real_path(name));
      }
    }
  }
  return found;
}

std::string quoted_line(const Finding& finding) {
  return finding.evidence.empty() || !finding.evidence.front().log_line
             ? ""
             : finding.evidence.front().text;
}

/// Where a step that lacked the finding's subject finds it. None for a configure step, which may
/// only check that the file is there.
Paths supplied_files(const Finding& finding, const Environment& environment) {
  const std::string& name = finding.subject;
  const auto copies_as = [&](Need::Kind kind) {
    Paths files;
    std::ranges::transform(find_copies({kind, name}, searched_folders(kind, environment)),
                           std::back_inserter(files), &Copy::path);
    return files;
  };
  const std::string line = quoted_line(finding);
  if (finding.cause == Cause::missing_library) {
    const auto found = Loader(environment).resolve(name, Architecture::native());
    return found ? Paths{found->path} : Paths();
  }
  if (finding.cause == Cause::missing_tool && contains_text(line, ": " + name + ": ")) {
    return copies_as(Need::Kind::program);
  }
  if (finding.cause == Cause::missing_header && contains_text(line, "fatal error")) {
    return copies_as(Need::Kind::header);
  }
  if (finding.cause == Cause::missing_link_library && contains_text(line, " -l" + name)) {
    return copies_as(Need::Kind::link_library);
  }
  return {};
}

/// The source that the compiler failed on, or the script that Python did.
std::string failed_input(const Finding& finding, const LogReading& log) {
  static const Pattern source(R"(^([\w./+-]+):\d+:\d+: )");
  const std::string line = quoted_line(finding);
  if (const Strings sources = source.find_all(line); !sources.empty()) {
    return sources.front();
  }
  return contains_text(line, "Error: ") ? log.latest("script") : "";
}

/// A probe's source may have another name the next time, and another tool brings its own files.
bool is_own_source(const fs::path& file, const Relayed& run) {
  const fs::path real = real_path(file);
  return fs::last_write_time(real) <= run.started && is_within(real, real_path(".")) &&
         !site_folder_above(real) && real.parent_path().filename() != "bin";
}

}  // namespace

FailedStep::FailedStep(const Strings& command, const DiagnosedRun& failed,
                       const RepairTarget::Attempt& attempt) {
  if (failed.log.latest("failed_recipe").empty()) {
    for (const fs::path& file :
         find_empty_outputs(command, failed.run, attempt.environment_before)) {
      outputs_.emplace(file, fs::last_write_time(file));
    }
  }
  // Under an overlay a file has a second name, and with several needs any one may be the cause.
  if (attempt.plan.findings.size() != 1 || !attempt.environment.overlay().empty()) {
    return;
  }
  const Finding& finding = *attempt.plan.findings.front();
  // A layer of Python packages has a library under several names.
  const bool was_missing = finding.first_action<LayerPackages>() == nullptr &&
                           supplied_files(finding, attempt.environment_before).empty();
  const Paths supplied = was_missing ? supplied_files(finding, attempt.environment) : Paths();
  const auto python = attempt.environment.find_program("python3");
  const std::string input = failed_input(finding, failed.log);
  if (is_file(input) && is_own_source(input, failed.run)) {
    watch(input, {input});
  }
  if (python && python != attempt.environment_before.find_program("python3") &&
      (finding.cause == Cause::environment_shadowing ||
       finding.cause == Cause::python_module_missing)) {
    watch(*python, {*python});
  }
  watch(finding.subject, supplied);
}

void FailedStep::watch(const std::string& name, const Paths& files) {
  for (const fs::path& file : files) {
    watches_[name].emplace_back(file);
  }
}

std::optional<std::string> FailedStep::sign_of_skipping(Strings unwritten) const {
  for (const auto& [file, written] : outputs_) {
    if (std::error_code gone; fs::last_write_time(file, gone) == written) {
      unwritten.push_back(short_path(file));
    }
  }
  if (!unwritten.empty()) {
    return format(
        "the failed run left {} unfinished, and the re-run did not write it; delete it and run the "
        "command again",
        join_first(unwritten, 3));
  }
  for (const auto& [name, watches] : watches_) {
    if (std::ranges::all_of(watches, &OpenWatch::stayed_closed)) {
      return format(
          "nothing on this machine opened {} in the re-run, so the step that failed may not have "
          "run again; delete the output of that step, and run the command again",
          name);
    }
  }
  return std::nullopt;
}

}  // namespace underpin
