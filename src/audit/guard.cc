#include "audit/guard.h"

#include "base/format.h"
#include "base/text.h"

namespace underpin {

bool contradict(const Guard& first, const Guard& second) {
  return std::ranges::any_of(
      second, [&](const Answer& answer) { return contains(first, answer.opposite()); });
}

std::optional<Guard> both(const Guard& first, const Guard& second) {
  if (contradict(second, first)) {
    return std::nullopt;
  }
  Guard all;
  all.reserve(first.size() + second.size());
  all.assign(first.begin(), first.end());
  all.insert(all.end(), second.begin(), second.end());
  for (const Answer& answer : first) {
    all.erase(std::remove(all.begin() + std::ssize(first), all.end(), answer), all.end());
  }
  return all;
}

std::optional<Guard> either(const Guard& first, const Guard& second) {
  const Guard& shorter = first.size() <= second.size() ? first : second;
  const Guard& longer = first.size() <= second.size() ? second : first;
  const auto is_its_own = [&](const Answer& answer) { return !contains(longer, answer); };
  // Long guards mostly start alike.
  const auto own = std::find_if(std::mismatch(shorter.begin(), shorter.end(), longer.begin()).first,
                                shorter.end(), is_its_own);
  if (own == shorter.end()) {
    return shorter;
  }
  if (shorter.size() < longer.size() || contains(shorter, own->opposite()) ||
      std::any_of(own + 1, shorter.end(), is_its_own)) {
    return std::nullopt;
  }
  Guard shared = longer;
  const auto is_in_both = [&](const Answer& answer) { return contains(shorter, answer); };
  return std::erase(shared, own->opposite()) > 0 && std::ranges::all_of(shared, is_in_both)
             ? std::optional(std::move(shared))
             : std::nullopt;
}

Guard shared_answers(const std::vector<Guard>& guards) {
  Guard shared = guards.front();
  for (const Guard& guard : guards) {
    std::erase_if(shared, [&](const Answer& answer) { return !contains(guard, answer); });
  }
  return shared;
}

Truth by_default(const Guard& guard) {
  Truth all = Truth::yes;
  for (const auto& [question, holds] : guard) {
    all = std::min(all, holds ? question->by_default : negated(question->by_default));
  }
  return all;
}

std::string condition_text(const Guard& guard, std::string_view connective) {
  Strings parts;
  for (const auto& [question, holds] : guard) {
    const std::string& text = question->text;
    const bool is_compound = contains_text(text, " OR ") || contains_text(text, " AND ");
    const bool needs_brackets = is_compound && (!holds || guard.size() > 1);
    parts.push_back((holds ? "" : "NOT ") + (needs_brackets ? format("({})", text) : text));
  }
  return join(parts, connective);
}

}  // namespace underpin
