#include "report/fix_dialogue.h"

#include <numeric>

#include "base/escape.h"
#include "report/findings.h"
#include "report/repairs.h"

namespace underpin {
namespace {

std::string human_duration(double seconds) {
  return seconds < 100 ? format("{:.1f} s", seconds) : format("{:.0f} min", seconds / 60);
}

std::uint64_t total_size(const Packages& packages) {
  return std::transform_reduce(packages.begin(), packages.end(), std::uint64_t{0}, std::plus(),
                               std::mem_fn(&Package::size));
}

Json supplied_json(const SuppliedFile& file) {
  return Json::object({{"file", file.need.label()}, {"package", file.package.name}});
}

/// The label and the text of the last line, when the command still fails.
std::pair<std::string_view, std::string> failing_verdict(const FixResult& result) {
  const std::string state =
      result.repair.repairs.empty()
          ? "nothing was changed"
          : format("recorded {} that got the command further, but it still fails",
                   counted(result.repair.repairs.size(), "repair"));
  switch (result.repair.outcome) {
    case FixOutcome::planned:
      return {"dry run", state};
    case FixOutcome::unconfirmed:
      return {"not applied", "cannot ask for confirmation without a terminal, so " + state +
                                 "; pass --yes to apply"};
    case FixOutcome::declined:
      return {"not applied", state};
    case FixOutcome::interrupted:
      return {"interrupted", "no repair was applied"};
    default:
      return {"not repaired", state};
  }
}

}  // namespace

void print_after_run(const Console& console, const Relayed& run, const Findings& findings) {
  if (findings.empty()) {
    return;
  }
  if (run.left_line_open) {
    console.blank_line();
  }
  if (run.ending.start_error == 0) {
    console.blank_line();
  }
  print_findings(console, findings);
}

ConsoleFixDialogue::ConsoleFixDialogue(const Console& console, const FixRequest& request,
                                       Consent consent)
    : console_(console),
      request_(request),
      command_(shell_join(request.command)),
      proof_(request.check.empty() ? command_ : request.check.back()),
      consent_(consent) {}

void ConsoleFixDialogue::show_start() {
  if (consent_ == Consent::dry_run && !request_.past) {
    show_progress("dry run: running the command once, to see how it fails");
  }
}

void ConsoleFixDialogue::show_failure(const DiagnosedRun& run) {
  last_seconds_ = run.run.seconds;
  Findings findings = run.findings;
  for (Finding& finding : findings) {
    // What fix can do itself is shown as its plan.
    std::erase_if(finding.remedies, std::not_fn(&Remedy::is_advice));
    std::ranges::transform(finding.remedies, std::back_inserter(commands_shown_), &Remedy::command);
  }
  print_after_run(console_, run.run, findings);
}

void ConsoleFixDialogue::show_round(std::size_t round) {
  show_progress(format("running the {}{}", request_.check.empty() ? "command again" : "check",
                       round == 1 ? "" : format(" (round {})", round)));
}

void ConsoleFixDialogue::show_job(bool may_run_again) {
  show_obstacle(may_run_again
                    ? "this submits a job, and each further run submits it again"
                    : "this submits a job, so it is run again only if you pass --max-runs");
}

void ConsoleFixDialogue::show_progress(const std::string& step) {
  console_.line({{"  " + step, Style::faint}});
}

void ConsoleFixDialogue::show_obstacle(const std::string& obstacle) {
  console_.line({{"note", Style::note}, ": ", obstacle});
}

std::optional<FixOutcome> ConsoleFixDialogue::refuse(const Plan& plan) {
  for (const Remedy& step : plan.permanent_fixes) {
    if (step.command.empty() || !contains(commands_shown_, step.command)) {
      print_remedy(console_, step);
    }
  }
  console_.line({{"repair", Style::success},
                 ": ",
                 plan.summary,
                 total_size(plan.downloads) == 0
                     ? ""
                     : format(" ({} to download)", human_size(total_size(plan.downloads)))});
  if (consent_ == Consent::given) {
    return std::nullopt;
  }
  if (consent_ == Consent::dry_run) {
    return FixOutcome::planned;
  }
  if (!console_.can_ask()) {
    return FixOutcome::unconfirmed;
  }
  std::string question = request_.reruns ? format("apply it and run `{}`?", proof_) : "apply it?";
  if (request_.reruns && request_.past && !std::exchange(has_asked_, true)) {
    question = format("run `{}` to see that it fails, then apply it and run that again?", proof_);
  } else if (request_.reruns && request_.check.empty() && last_seconds_ > 0) {
    question = format("apply it and run `{}` again (it took {})?", command_,
                      human_duration(last_seconds_));
  }
  return console_.confirm(question) ? std::nullopt : std::optional(FixOutcome::declined);
}

void ConsoleFixDialogue::show_result(const FixResult& result) const {
  if (result.repair.outcome == FixOutcome::interrupted ||
      (result.last_run.ending.status() == 0 && result.last_run.left_line_open)) {
    console_.blank_line();
  }
  if (result.repair.outcome == FixOutcome::passes) {
    console_.line({{"nothing to fix", Style::success}, format(": `{}` exits 0", command_)});
  } else if (result.repair.outcome == FixOutcome::proved) {
    console_.line({{"proved", Style::success},
                   format(": `{}` now exits 0 ({}, {})", proof_,
                          counted(result.repair.repairs.size(), "repair"),
                          counted(result.reruns, "re-run"))});
  } else if (result.repair.outcome == FixOutcome::applied) {
    console_.line({{"applied, not proved", Style::warning},
                   ": ",
                   result.doubt.empty() ? "nothing was run with the repair"
                                        : format("`{}` exits 0, but {}", proof_, result.doubt)});
  } else {
    const auto [label, text] = failing_verdict(result);
    console_.line({{label, Style::warning}, ": ", text});
  }
  show_packages(result);
  show_built_files(result.built_files);
  show_how_to_use(result.repair);
}

void ConsoleFixDialogue::show_packages(const FixResult& result) const {
  constexpr std::size_t most_optional_named = 8;
  for (const Finding& feature : result.unmet) {
    console_.line({{"not met", Style::warning}, ": ", feature.summary});
  }
  Strings labels;
  for (const SuppliedFile& file : result.repair.supplied) {
    labels.push_back(file.need.label());
  }
  if (!labels.empty()) {
    console_.line({"  was missing  ", join(labels, ", ")});
    console_.line({"  to install   ", {result.repair.install_command, Style::bold}});
  }
  if (!result.optional_packages.empty()) {
    console_.line({"  left out     ", "the optional features that need ",
                   join_first(result.optional_packages, most_optional_named)});
  }
}

void ConsoleFixDialogue::show_built_files(DependentFiles files) const {
  const auto tied = std::ranges::stable_partition(files, &DependentFile::runs_alone);
  if (tied.begin() != files.begin()) {
    console_.line({"  runs alone   ", names_of({files.begin(), tied.begin()}),
                   " (the libraries are found by a run path)"});
  }
  if (!tied.empty()) {
    console_.line({{"  needs exec   ", Style::warning},
                   names_of({tied.begin(), tied.end()}),
                   format(" (no run path leads to {})", tied.front().lacking.front())});
  }
}

void ConsoleFixDialogue::show_how_to_use(const RepairResult& result) const {
  Strings ids;
  std::ranges::transform(result.repairs, std::back_inserter(ids), &Layer::id);
  if (ids.empty()) {
    return;
  }
  console_.line({"  run it with  ", {"underpin exec -- " + command_, Style::bold}});
  if (result.is_success()) {
    console_.line({"  make it last ", {"underpin keep", Style::bold}});
  }
  console_.line({"  undo with    ", {"underpin undo " + join(ids, " "), Style::bold}});
}

void print_fix_json(const FixRequest& request, const FixResult& result) {
  const bool was_stopped = result.repair.outcome == FixOutcome::interrupted;
  print_json(
      result.findings,
      {{"command", was_stopped ? Json() : command_json(request.proof(), result.last_run.ending)},
       {"outcome", fix_outcome_names.of(result.repair.outcome)},
       {"runs", result.runs},
       {"remaining", Json::array(result.remaining, finding_json)},
       {"unmet", Json::array(result.unmet, finding_json)},
       {"supplied", Json::array(result.repair.supplied, supplied_json)},
       {"install_command", result.repair.install_command},
       {"optional_packages", Json::array(result.optional_packages, std::identity())},
       {"dependent_files", Json::array(result.built_files, dependent_file_json)},
       {"plans", Json::array(result.repair.plans, std::identity())},
       {"obstacles", Json::array(result.repair.obstacles, std::identity())},
       {"repairs", Json::array(result.repair.repairs, layer_json)}});
}

}  // namespace underpin
