#include "audit/guard.h"

#include "base/format.h"
#include "base/text.h"

namespace underpin {
namespace {

/// The first two answers of `guard` that `other` lacks. Long guards mostly start alike.
Guard first_differences(const Guard& guard, const Guard& other) {
  Guard found;
  for (auto answer = std::ranges::mismatch(guard, other).in1;
       answer != guard.end() && found.size() < 2; ++answer) {
    if (!contains(other, *answer)) {
      found.push_back(*answer);
    }
  }
  return found;
}

}  // namespace

bool contradict(const Guard& first, const Guard& second) {
  return std::ranges::any_of(
      second, [&](const Answer& answer) { return contains(first, answer.opposite()); });
}

std::optional<Guard> both(Guard first, const Guard& second) {
  if (contradict(first, second)) {
    return std::nullopt;
  }
  for (const Answer& answer : second) {
    append_once(first, answer);
  }
  return first;
}

std::optional<Guard> either(const Guard& first, const Guard& second) {
  const Guard left = first_differences(first, second);
  const Guard right = first_differences(second, first);
  if (left.empty() || right.empty()) {
    return left.empty() ? first : second;
  }
  if (left.size() == 1 && right == Guard{left.front().opposite()}) {
    Guard shared = first;
    std::erase(shared, left.front());
    return shared;
  }
  return std::nullopt;
}

Truth by_default(const Guard& guard) {
  Truth all = Truth::yes;
  for (const auto& [question, holds] : guard) {
    all = std::min(all, holds ? question->by_default : negated(question->by_default));
  }
  return all;
}

std::string condition_text(const Guard& guard) {
  Strings parts;
  for (const auto& [question, holds] : guard) {
    const std::string& text = question->text;
    const bool is_compound = contains_text(text, " OR ") || contains_text(text, " AND ");
    const bool needs_brackets = is_compound && (!holds || guard.size() > 1);
    parts.push_back((holds ? "" : "NOT ") + (needs_brackets ? format("({})", text) : text));
  }
  return join(parts, " AND ");
}

}  // namespace underpin
