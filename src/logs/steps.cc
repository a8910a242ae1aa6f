#include "logs/steps.h"

#include "knowledge/causes.h"

namespace underpin {
namespace {

using Role = Signature::Role;
using Standing = Clue::Standing;

constexpr std::size_t most_kept_clues = 64;
/// A script that does so much more after an error, and all goes well, has not missed anything.
constexpr std::size_t works_that_show_survival = 2;

/// Whether the machine's fault that `clue` shows is known to bring about one of the step's.
bool leads_into(const Clue& clue, const LogStep& step) {
  return std::ranges::any_of(step.clues, [&](const Clue& later) {
    return later.standing == Standing::failure && later.traits.weight > Clue::Weight::guess &&
           later.cause != Cause::undetermined && later.cause != Cause::source_bug &&
           leads_to(clue.cause, later.cause);
  });
}

/// Whether another command's warning still counts. Behind a failure of no known cause may be one
/// that good runs never print, or what the user looked up afterwards.
bool bears_on(const Clue& warning, const LogStep& step, bool has_verdict) {
  const CauseManual& manual = manual_of(warning.cause);
  const bool is_later = !has_verdict && !step.likeliest_lines.empty() &&
                        warning.line.number > step.likeliest_lines.front().number;
  return leads_into(warning, step) ||
         (!step.has_known_cause() && (is_later || (!manual.is_probed && !manual.stops_at_once)));
}

void append(LogStep& earlier, LogStep later) {
  if (earlier.clues.size() < most_kept_clues) {
    std::ranges::move(later.clues, std::back_inserter(earlier.clues));
  }
  earlier.follow_on_errors += later.follow_on_errors;
  earlier.has_stopped = earlier.has_stopped || later.has_stopped;
  earlier.ends_in_failure = later.ends_in_failure;
}

}  // namespace

void LogSteps::see(const Mark& mark, const LogPage& page) {
  const std::size_t row = mark.place.row;
  switch (mark.signature->role) {
    case Role::fact:
      facts_.note(mark.facts);
      break;
    case Role::stage:
      end_stage(row, false);
      break;
    case Role::command:
      start_command(row, false);
      break;
    case Role::clean_up:
      if (!std::exchange(is_cleaning_up_, true)) {
        command_.pause(mark, page);
      }
      break;
    case Role::run_passed:
      has_stage_failed_ = false;
      judged_.reset();
      [[fallthrough]];
    case Role::stage_passed:
      end_stage(row, true);
      break;
    case Role::run_failed:
      if (!judged_ && !has_stage_failed_) {
        see_failed(mark, page);
      }
      break;
    case Role::stage_failed:
      see_failed(mark, page);
      break;
    case Role::suspect:
      command_.see(mark, page);
      break;
    default:
      if (!is_cleaning_up_ && (!has_stage_failed_ || mark.signature->role != Role::success)) {
        command_.see(mark, page);
      }
  }
}

void LogSteps::see(const Landmark& landmark) {
  if (is_cleaning_up_) {
    return;
  }
  switch (landmark.kind) {
    case LineKind::waiver:
      if (!has_stage_failed_) {
        command_.waive_all();
        is_waived_ = true;
      }
      [[fallthrough]];
    case LineKind::command:
    case LineKind::work:
      start_command(landmark.place.row, landmark.kind == LineKind::work);
      break;
    case LineKind::passed_test:
    case LineKind::edge:
      command_.end_part();
      break;
    case LineKind::passed_step:
      end_stage(landmark.place.row, true);
      break;
    default:
      break;
  }
}

void LogSteps::see_failed(const Mark& mark, const LogPage& page) {
  has_stage_failed_ = true;
  command_.see(mark, page);
}

void LogSteps::start_command(std::size_t row, bool is_work) {
  if (is_cleaning_up_) {
    return;
  }
  if (has_stage_failed_) {
    end_stage(row, false);
  } else {
    end_command(row);
  }
  is_work_ = is_work;
}

/// Returns the step if it shows no failure.
LogStep LogSteps::end_command(std::size_t row) {
  LogStep step = std::move(command_).finish(row);
  episodes_ = std::max(episodes_, step.clues.empty() ? 0 : step.clues.back().episode + 1);
  command_ = Tracker(row, episodes_);
  has_succeeded_ = step.has_succeeded || (has_succeeded_ && !step.shows_failure);
  const bool was_work = std::exchange(is_work_, false);
  const bool was_waived = std::exchange(is_waived_, false);
  if (step.shows_failure) {
    take_failure(std::move(step));
    return {};
  }
  ++since_.commands;
  since_.works += was_work ? 1 : 0;
  since_.has_output = since_.has_output || (step.has_output && !was_waived);
  if (step.has_succeeded ||
      (since_.works >= works_that_show_survival && failing_ && !failing_->has_stopped)) {
    set_failing_aside(Standing::survived);
  }
  for (Clue& clue : step.clues) {
    keep_earlier(std::move(clue));
  }
  return step;
}

/// Whether `step` only reports the failure before it, or misses what that should have made.
bool LogSteps::follows_from_failing(const LogStep& step) const {
  if (!failing_) {
    return false;
  }
  if (!step.has_own_error) {
    return (failing_->has_stopped && !since_.has_new_stage) ||
           (!since_.has_output && !step.has_output);
  }
  const auto explains_it = [&](const Clue& clue) {
    return clue.standing == Standing::failure && leads_into(clue, step);
  };
  return since_.commands == 0 && failing_->ends_in_failure &&
         (std::ranges::any_of(failing_->clues, explains_it) ||
          (step.misses_a_file && !step.has_known_cause()));
}

void LogSteps::take_failure(LogStep step) {
  if (failing_ && follows_from_failing(step)) {
    append(*failing_, std::move(step));
  } else {
    set_failing_aside(Standing::aside);
    failing_ = std::move(step);
  }
  since_ = {};
}

void LogSteps::end_stage(std::size_t row, bool has_passed) {
  end_command(row);
  if (std::exchange(has_stage_failed_, false)) {
    if (!judged_ || (has_gone_on_ && failing_ && failing_->has_own_error)) {
      std::swap(judged_, failing_);
      has_gone_on_ = false;
    }
    failing_.reset();
  } else {
    has_gone_on_ = has_gone_on_ || (!has_passed && row > stage_row_ + 1);
    has_succeeded_ = has_succeeded_ || has_passed;
    since_.has_new_stage = true;
    // The log may lack the verdict on a tool that gave up. That failure stands until another comes.
    if (has_passed || !failing_ || !failing_->has_stopped) {
      failing_.reset();
    }
    if (!judged_) {
      std::erase_if(earlier_, [](const Clue& clue) { return clue.traits.explains.empty(); });
    }
  }
  is_cleaning_up_ = false;
  stage_row_ = row;
}

void LogSteps::set_failing_aside(Standing standing) {
  if (!failing_) {
    return;
  }
  for (Clue& clue : failing_->clues) {
    clue.standing = clue.standing < Standing::warning ? standing : clue.standing;
    keep_earlier(std::move(clue));
  }
  failing_.reset();
}

void LogSteps::keep_earlier(Clue clue) {
  if (judged_) {
    return;
  }
  std::erase_if(earlier_, [&](const Clue& old) {
    return old.traits.source == clue.traits.source && old.subject == clue.subject;
  });
  if (earlier_.size() == most_kept_clues) {
    earlier_.erase(earlier_.begin());
  }
  earlier_.push_back(std::move(clue));
}

LogReading LogSteps::finish(const LogPage& page) && {
  command_.take_last_words(page);
  LogStep last;
  if (has_stage_failed_) {
    end_stage(page.rows + 1, false);
  } else {
    last = end_command(page.rows + 1);
  }
  std::optional<LogStep>& failed = judged_ ? judged_ : failing_;
  LogReading reading{.likeliest_lines = std::move(last.likeliest_lines),
                     .has_verdict = judged_.has_value(),
                     .has_succeeded = has_succeeded_ && !failed,
                     .is_suspect = last.has_suspect,
                     .facts = std::move(facts_).finish()};
  for (Clue& clue : earlier_) {
    if (clue.standing == Standing::warning &&
        (failed ? !bears_on(clue, *failed, reading.has_verdict) : has_succeeded_)) {
      clue.standing = failed ? Standing::aside : Standing::survived;
    }
    reading.clues.push_back(std::move(clue));
  }
  if (failed) {
    std::ranges::move(failed->clues, std::back_inserter(reading.clues));
    reading.likeliest_lines = std::move(failed->likeliest_lines);
    reading.follow_on_errors = failed->follow_on_errors;
    reading.shows_failure = true;
    reading.has_own_error = failed->has_own_error || failed->has_suspect;
  }
  return reading;
}

}  // namespace underpin
