#include "repair/failed_step.h"

#include <chrono>

#include "base/pattern.h"
#include "loader/loader.h"
#include "repair/build_tree.h"
#include "repair/scripts.h"

namespace underpin {
namespace {

constexpr std::size_t most_entries_searched = 500'000;

/// File times come from a clock that lags by up to a tick.
constexpr std::chrono::milliseconds clock_tick(10);

bool was_written_in(const Relayed& run, const fs::path& file) {
  std::error_code unreadable;
  const fs::file_time_type written = fs::last_write_time(file, unreadable);
  return is_file(file) && !fs::is_symlink(file, unreadable) &&
         written >= run.started - clock_tick && written <= run.ended + clock_tick;
}

/// make names a target from the folder that it was in, and does not always say which that was.
Paths find_failed_targets(const DiagnosedRun& run) {
  const Strings names = run.log.values_of("failed_target");
  Paths found;
  const auto look_in = [&](const fs::path& folder) {
    for (const std::string& name : names) {
      if (was_written_in(run.run, folder / name)) {
        append_once(found, real_path(folder / name));
      }
    }
    return true;
  };
  if (names.empty()) {
    return {};
  }
  const fs::path here = real_path(".");
  for (const std::string& folder : run.log.values_of("make_folder")) {
    look_in(folder);
  }
  look_in(here);
  const auto enter = [&](const fs::path& folder) {
    return !folder.filename().native().starts_with('.') && folder.parent_path() != "/" &&
           look_in(folder);
  };
  walk_files(here, most_entries_searched, enter, [](const fs::path&) {});
  return found;
}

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
      if (was_written_in(run, name) && fs::is_empty(name) && !is_meant_to_be_empty(name)) {
        append_once(found, real_path(name));
      }
    }
  }
  return found;
}

fs::path free_name_beside(const fs::path& file) {
  fs::path name = format("{}.unfinished", file);
  for (int number = 2; has_entry(name); ++number) {
    name = format("{}.unfinished-{}", file, number);
  }
  return name;
}

/// Where a process that lacked the finding's subject finds it now.
std::optional<fs::path> supplied_file(const Finding& finding, const Environment& environment) {
  if (finding.cause == Cause::missing_library) {
    const auto found = Loader(environment).resolve(finding.subject, Architecture::native());
    return found ? std::optional<fs::path>(found->path) : std::nullopt;
  }
  // A configure step may only check that a program is there.
  const bool was_started =
      !finding.evidence.empty() &&
      contains_text(finding.evidence.front().text, ": " + finding.subject + ": ");
  return finding.cause == Cause::missing_tool && was_started
             ? environment.find_program(finding.subject)
             : std::nullopt;
}

}  // namespace

FailedStep::FailedStep(const Strings& command, const DiagnosedRun& run,
                       const Environment& environment)
    : started_(run.run.started), targets_(find_failed_targets(run)) {
  if (run.log.values_of("failed_target").empty()) {
    for (const fs::path& file : find_empty_outputs(command, run.run, environment)) {
      outputs_.emplace(file, fs::last_write_time(file));
    }
  }
}

/// A target that was there before the run was made again because it is older than its sources. One
/// that the run has created may have no sources, so only its absence makes make run the recipe.
void FailedStep::clear_targets(const Progress& progress) {
  for (const fs::path& file : std::exchange(targets_, {})) {
    if (!is_file(file)) {
      continue;
    }
    const fs::path shown = short_path(file);
    if (fs::is_empty(file)) {
      progress(format("removing {}, which make failed to write and left empty", shown));
      fs::remove(file);
    } else if (creation_time(file) >= started_ - clock_tick) {
      const fs::path aside = free_name_beside(file);
      progress(format("make did not finish {}; moving it to {}", shown, short_path(aside)));
      fs::rename(file, aside);
    } else {
      progress(format("make did not finish {}; marking it as out of date", shown));
      date_back(file);
      outputs_[file] = fs::last_write_time(file);
    }
  }
}

void FailedStep::watch_supplied_file(const RepairTarget::Attempt& attempt) {
  // Under an overlay the file has a second name, and with several needs any one may be the cause.
  if (attempt.plan.findings.size() != 1 || !attempt.environment.overlay().empty()) {
    return;
  }
  const Finding& finding = *attempt.plan.findings.front();
  if (const auto file = supplied_file(finding, attempt.environment);
      file && !supplied_file(finding, attempt.environment_before)) {
    supplied_ = finding.subject;
    watch_.emplace(*file);
  }
}

std::optional<std::string> FailedStep::sign_of_skipping() const {
  Strings untouched;
  for (const auto& [file, written] : outputs_) {
    if (std::error_code gone; fs::last_write_time(file, gone) == written) {
      untouched.push_back(short_path(file));
    }
  }
  if (!untouched.empty()) {
    return format(
        "the failed run left {} unfinished, and the re-run did not write it; delete it and run the "
        "command again",
        join_first(untouched, 3));
  }
  if (watch_ && watch_->stayed_closed()) {
    return format(
        "nothing on this machine opened {} in the re-run, so the step that failed may not have run "
        "again; delete what that step left, and run the command again",
        supplied_);
  }
  return std::nullopt;
}

}  // namespace underpin
