#include "repair/job_watch.h"

#include <array>

#include "base/pattern.h"
#include "diagnose/failure.h"
#include "repair/scripts.h"

namespace underpin {
namespace {

constexpr auto submitting_tools =
    std::to_array<std::string_view>({"sbatch", "srun", "salloc", "qsub", "bsub"});

/// It stays in the cache and works by itself, because a build folder may remember its path.
constexpr std::string_view marking_launcher = R"sh(#!/bin/sh
[ ! -d "$UNDERPIN_JOB_MARKS" ] || : >"$UNDERPIN_JOB_MARKS/submitted"
rest=:$PATH:
while :; do
  case $rest in *:"${0%/*}":*) rest=${rest%%:"${0%/*}":*}:${rest#*:"${0%/*}":} ;; *) break ;; esac
done
rest=${rest#:}
PATH=${rest%:}
unset UNDERPIN_JOB_MARKS
exec "${0##*/}" "$@"
)sh";

bool names_submitting_tool(const std::string& word) {
  return contains(submitting_tools, fs::path(word).filename().native());
}

/// A folder with a launcher for each of `tools` and no other.
fs::path folder_of_launchers(const Strings& tools, const Environment& environment) {
  const fs::path folder = environment.cache_folder() / "job-watch/v1" / join(tools, "-");
  make_folders(folder);
  for (const std::string& tool : tools) {
    if (!is_program(folder / tool)) {
      write_file(folder / tool, marking_launcher);
      fs::permissions(folder / tool, fs::perms::owner_exec, fs::perm_options::add);
    }
  }
  return folder;
}

}  // namespace

JobWatch::JobWatch(const Strings& command, const Environment& environment)
    : command_(command), environment_(environment) {}

bool JobWatch::is_submission(const Strings& command) {
  return std::ranges::any_of(words_of_command(command), names_submitting_tool);
}

void JobWatch::instrument(Environment& environment) {
  Strings tools(submitting_tools.begin(), submitting_tools.end());
  std::erase_if(tools, [&](const std::string& tool) { return !environment.find_program(tool); });
  marks_.reset();
  if (tools.empty()) {
    return;
  }
  try {
    const fs::path launchers = folder_of_launchers(tools, environment_);
    marks_ = std::make_unique<TemporaryFolder>(launchers.parent_path());
    environment.prepend_path("PATH", launchers);
    environment.set("UNDERPIN_JOB_MARKS", marks_->path());
  } catch (const std::runtime_error&) {
    return;  // with no cache to write to, the run counts as not watched
  }
}

void JobWatch::see_run(const LogReading& log, bool is_watched) {
  is_watched = is_watched && marks_ != nullptr;
  has_submitted_ = has_submitted_ || (is_watched && is_file(marks_->path() / "submitted")) ||
                   !log.latest("submitted_job").empty() || scripts_submit(is_watched);
}

/// A mention alone is not enough: the `configure` of many an MPI program has `srun` in it.
bool JobWatch::scripts_submit(bool is_watched) const {
  static const Pattern changes_path(
      R"((?m)^\s*(?:module\s+(?:load|add)|ml|export\s+PATH=\S*(?i:slurm|pbs|lsf)\S*)\s)");
  return std::ranges::any_of(texts_behind(command_, environment_), [&](const std::string& text) {
    Strings calls = words_of_command({replace_all(replace_all(text, "`", " "), "=", " ")});
    for (const auto& [name, value] : environment_.variables()) {
      if (names_submitting_tool(value) && contains_text(text, name)) {
        calls.push_back(value);
      }
    }
    std::erase_if(calls, std::not_fn(names_submitting_tool));
    return std::ranges::any_of(calls, [&](const std::string& call) {
      return contains(call, '/')
                 ? is_program(call)
                 : changes_path.found_in(text) || (!is_watched && environment_.find_program(call));
    });
  });
}

}  // namespace underpin
