#include "logs/clue_list.h"

#include <array>

#include "knowledge/causes.h"
#include "logs/quotes.h"
#include "logs/subject_reader.h"

namespace underpin {
namespace {

using Kind = Signature::Kind;
using Weight = Clue::Weight;

constexpr std::size_t context_bytes = 8192;
constexpr std::size_t sequel_bytes = 4096;

/// A compiler goes on after an error, and so do the other ranks of a job. These causes end their
/// program at once, or else it has caught them.
bool stops_at_once(const Clue& clue) {
  return manual_of(clue.cause).stops_at_once ||
         (clue.traits.weight < Weight::usual && clue.traits.name != "compile-error" &&
          !manual_of(clue.cause).derails);
}

}  // namespace

Kind kind_of(const Mark& mark) {
  if (!mark.is_hedged) {
    return mark.signature->kind;
  }
  const bool tells_little = mark.signature->traits.weight == Weight::guess ||
                            mark.signature->cause == Cause::undetermined;
  return tells_little || manual_of(mark.signature->cause).is_probed ? Kind::aside : Kind::warning;
}

void ClueList::add(const Mark& mark, const Arrival& arrival, const LogPage& page) {
  const Signature& signature = *mark.signature;
  Tracked fresh{&signature,    {signature.cause},
                kind_of(mark), arrival.is_confirmed ? State::confirmed : State::open,
                arrival.row,   arrival.ends_traceback};
  // Two wordings of one message may match on a line, of which only the second has the subject.
  if (!tracked_.empty() && tracked_.back().signature == &signature &&
      tracked_.back().row == arrival.row && tracked_.back().clue.subject.empty() &&
      tracked_.back().clue.repeats == 0) {
    tracked_.pop_back();
  }
  const bool may_repeat = std::ranges::any_of(tracked_, [&](const Tracked& old) {
    return old.signature == &signature && mark.subjects->may_have(mark, old.clue.subject);
  });
  if (may_repeat) {
    fresh.clue.subject = mark.subjects->subject_of(mark);
  }
  if (!make_room(fresh)) {
    return;
  }
  if (!may_repeat) {
    fresh.clue.subject = mark.subjects->subject_of(mark);
  }
  const std::size_t from = mark.begin - std::min(mark.begin, context_bytes);
  fresh.clue.line = quote_of(mark, page);
  fresh.clue.context = page.text.substr(from, mark.begin - from);
  fresh.clue.sequel = page.text.substr(mark.begin, sequel_bytes);
  fresh.clue.details = details_of(mark, page.text);
  fresh.clue.episode = episode_;
  fresh.clue.traits = signature.traits;
  tracked_.push_back(std::move(fresh));
}

/// False if the clue is only to be counted, as a repeat of one that stands as well.
bool ClueList::make_room(const Tracked& fresh) {
  const auto is_weaker = [&](const Tracked& old) {
    const bool has_lapsed = old.is_before_success || old.state >= State::passed_by;
    return has_lapsed || old.kind > fresh.kind;
  };
  std::array<std::vector<Tracked>::iterator, most_subjects_per_signature> siblings;
  std::size_t count = 0;
  auto rival = tracked_.end();
  for (auto old = tracked_.begin(); old != tracked_.end(); ++old) {
    if (old->signature == fresh.signature) {
      siblings.at(count++) = old;
      rival = old->clue.subject == fresh.clue.subject ? old : rival;
    }
  }
  if (rival != tracked_.end() && !is_weaker(*rival)) {
    ++rival->clue.repeats;
    rival->row = fresh.row;
    rival->is_before_calm = false;
    rival->state = std::max(rival->state, fresh.state);
    return false;
  }
  if (rival == tracked_.end() && count == siblings.size()) {
    // Of failures the first ones tell most, and of the others the latest.
    auto* const weakest = std::ranges::find_if(siblings, [&](auto old) {
      return is_weaker(*old) || (old->kind != Kind::failure && old->state == State::open);
    });
    if (weakest == siblings.end()) {
      ++siblings.back()->clue.repeats;
      return false;
    }
    rival = *weakest;
  }
  if (rival != tracked_.end()) {
    tracked_.erase(rival);
  }
  return true;
}

void ClueList::confirm(const Mark& mark, std::size_t row, const LogPage& page) {
  if (!tracked_.empty() && tracked_.back().clue.episode == episode_) {
    ++episode_;
  }
  for (Tracked& tracked : tracked_) {
    if (tracked.state != State::open || tracked.kind == Kind::warning) {
      continue;
    }
    const std::size_t distance = row - tracked.row;
    const bool is_cause =
        tracked.kind == Kind::failure ||
        (tracked.kind == Kind::unsure && distance <= adjacent_rows) ||
        (distance <= rows_in_mind && mentions(mark, page.text, tracked.clue.subject));
    tracked.state = is_cause ? State::confirmed : State::passed_by;
  }
}

/// A new failure ends the open clues that it has nothing to do with, as far as they are of a kind
/// that programs survive.
void ClueList::overtake(const Mark& mark, std::size_t row, bool is_chained, const LogPage& page) {
  const Signature& later = *mark.signature;
  const bool is_own_failure = later.stands_alone || (later.role == Signature::Role::cause &&
                                                     later.traits.weight >= Weight::usual);
  for (Tracked& tracked : tracked_) {
    const Clue& clue = tracked.clue;
    if (tracked.state != State::open || tracked.kind == Kind::warning ||
        tracked.kind == Kind::aside) {
      continue;
    }
    if (tracked.kind == Kind::unsure) {
      if (row - tracked.row <= rows_in_mind && mentions(mark, page.text, clue.subject)) {
        tracked.state = State::confirmed;
      } else if (is_own_failure && !is_chained) {
        tracked.state = State::passed_by;
      }
    } else if (is_chained) {
      tracked.row = row;
    } else if (is_own_failure && row - tracked.row >= adjacent_rows && clue.cause != later.cause &&
               clue.traits.weight != Weight::decisive && manual_of(clue.cause).is_probed &&
               (later.stands_alone || !leads_to(clue.cause, later.cause)) &&
               !mentions(mark, page.text, clue.subject)) {
      tracked.state = State::survived;
    }
  }
}

void ClueList::pass_calm(bool is_own_failure) {
  for (Tracked& tracked : tracked_) {
    if (tracked.state != State::open || tracked.kind != Kind::failure ||
        !stops_at_once(tracked.clue)) {
      continue;
    }
    // The process that died may be one of many, whose parent tells of it much later.
    if (tracked.ends_traceback && !is_own_failure) {
      tracked.is_before_calm = true;
    } else {
      tracked.state = State::survived;
    }
  }
}

void ClueList::pass_milestone() {
  for (Tracked& tracked : tracked_) {
    const Clue& clue = tracked.clue;
    const bool may_be_survived = tracked.kind != Kind::failure || manual_of(clue.cause).is_probed ||
                                 clue.traits.weight < Weight::usual;
    if (tracked.state == State::open && tracked.kind != Kind::warning && may_be_survived) {
      tracked.state = tracked.kind == Kind::failure ? State::survived : State::passed_by;
    }
  }
}

void ClueList::pass_success() {
  for (Tracked& tracked : tracked_) {
    tracked.is_before_success = true;
  }
}

void ClueList::end_part(bool has_failed) {
  for (Tracked& tracked : tracked_) {
    if (tracked.state == State::open && tracked.kind == Kind::failure) {
      tracked.state = has_failed ? State::confirmed : State::survived;
    }
  }
}

/// What an earlier episode confirmed still stands, as when make goes on with its other jobs.
void ClueList::end_episode_as(State state) {
  for (Tracked& tracked : tracked_) {
    const Cause cause = tracked.clue.cause;
    const bool is_never_meant = manual_of(cause).derails || cause == Cause::compiler_crash;
    if (tracked.clue.episode == episode_ && tracked.kind != Kind::warning && !is_never_meant &&
        (state != State::ignored || tracked.state <= State::confirmed)) {
      tracked.state = state;
    }
  }
}

void ClueList::waive_episode() { end_episode_as(State::survived); }

void ClueList::waive_all() {
  for (Tracked& tracked : tracked_) {
    tracked.state = State::survived;
  }
}

void ClueList::ignore_episode() {
  end_episode_as(State::ignored);
  ++episode_;
}

void ClueList::revive_ignored() {
  for (Tracked& tracked : tracked_) {
    tracked.state = tracked.state == State::ignored ? State::confirmed : tracked.state;
  }
}

Clue::Standing ClueList::standing_of(const Tracked& tracked, std::size_t end_row,
                                     bool has_succeeded) {
  using Standing = Clue::Standing;
  if (tracked.state >= State::ignored || (has_succeeded && tracked.is_before_success)) {
    return Standing::survived;
  }
  if (tracked.kind == Kind::failure || tracked.state == State::confirmed) {
    return tracked.is_before_success || tracked.is_before_calm ? Standing::superseded
                                                               : Standing::failure;
  }
  const bool is_last_word = tracked.kind == Kind::unsure && tracked.state == State::open &&
                            end_row - tracked.row <= last_rows + 1;
  return tracked.kind == Kind::warning || is_last_word ? Standing::warning : Standing::aside;
}

std::vector<Clue> ClueList::finish(std::size_t row, bool has_succeeded) && {
  std::vector<Clue> clues;
  clues.reserve(tracked_.size());
  for (Tracked& tracked : tracked_) {
    tracked.clue.standing = standing_of(tracked, row, has_succeeded);
    clues.push_back(std::move(tracked.clue));
  }
  return clues;
}

}  // namespace underpin
