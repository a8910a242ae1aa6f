#include "audit/logic.h"

#include "base/text.h"

namespace underpin {
namespace {

bool has_parts(const Answer& answer) { return !answer.question->parts.empty(); }

/// Whether all of parts_of(answer) must hold. Otherwise one is enough.
bool needs_all_parts(const Answer& answer) { return answer.question->is_and == answer.holds; }

Guard parts_of(const Answer& answer) {
  Guard parts = answer.question->parts;
  for (Answer& part : parts) {
    part = answer.holds ? part : part.opposite();
  }
  return parts;
}

Truth truth_under(const Guard& known, const Answer& answer) {
  if (contains(known, answer) || contains(known, answer.opposite())) {
    return truth_of(!contains(known, answer.opposite()));
  }
  if (!has_parts(answer)) {
    return Truth::unknown;
  }
  const bool needs_all = needs_all_parts(answer);
  Truth whole = truth_of(needs_all);
  for (const Answer& part : parts_of(answer)) {
    const Truth truth = truth_under(known, part);
    whole = needs_all ? std::min(whole, truth) : std::max(whole, truth);
  }
  return whole;
}

/// Adds the parts of `answer` that must hold. False if it cannot hold.
bool add_consequences(Guard& known, Answer answer) {
  Guard parts = parts_of(answer);
  const std::size_t excluded = std::erase_if(
      parts, [&](const Answer& part) { return truth_under(known, part) == Truth::no; });
  if (needs_all_parts(answer) ? excluded > 0 : parts.empty()) {
    return false;
  }
  if (needs_all_parts(answer) || parts.size() == 1) {
    std::ranges::for_each(parts, [&](const Answer& part) { append_once(known, part); });
  }
  return true;
}

}  // namespace

bool can_hold(const Guard& guard) {
  constexpr std::size_t most_answers = 200;
  Guard known = guard;
  for (std::size_t before = 0; before < known.size() && known.size() <= most_answers;) {
    before = known.size();
    for (std::size_t i = 0; i < before; ++i) {
      if (has_parts(known[i]) && !add_consequences(known, known[i])) {
        return false;
      }
    }
  }
  return !contradict(known, known);
}

Guard without_implied(Guard guard) {
  for (auto answer = guard.begin(); answer != guard.end();) {
    *answer = answer->opposite();
    const bool is_implied = has_parts(*answer) && !can_hold(guard);
    *answer = answer->opposite();
    answer = is_implied ? guard.erase(answer) : answer + 1;
  }
  return guard;
}

}  // namespace underpin
