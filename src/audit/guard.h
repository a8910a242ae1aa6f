#pragma once

#include <optional>
#include <string>
#include <vector>

namespace underpin {

/// Ordered so that AND is the least of two, and OR the greatest.
enum class Truth { no, unknown, yes };

inline Truth truth_of(bool value) { return value ? Truth::yes : Truth::no; }

inline Truth negated(Truth truth) {
  return truth == Truth::unknown ? truth : truth_of(truth == Truth::no);
}

struct Question;

struct Answer {
  const Question* question = nullptr;
  bool holds = true;

  Answer opposite() const { return {question, !holds}; }
  bool operator==(const Answer&) const = default;
};

/// Answers that all hold on some way through the CMake files.
using Guard = std::vector<Answer>;

/// What an if() asks. Two that ask the same of unchanged variables share one Question.
struct Question {
  std::string text;
  Truth by_default = Truth::unknown;  ///< under plain `cmake` on Linux
  std::vector<Answer> parts = {};     ///< what it joins with AND or with OR
  bool is_and = false;
};

/// Nothing if they contradict each other.
std::optional<Guard> both(const Guard& first, const Guard& second);

bool contradict(const Guard& first, const Guard& second);

/// One guard that holds exactly where either does, if there is such a one.
std::optional<Guard> either(const Guard& first, const Guard& second);

/// The answers that are in each of `guards`, of which there is at least one.
Guard shared_answers(const std::vector<Guard>& guards);

Truth by_default(const Guard& guard);

/// In CMake's syntax; empty for a guard that always holds.
std::string condition_text(const Guard& guard, std::string_view connective = " AND ");

/// Adds `item` to `list`, in which items that are `alike` share a guard where they can. The last
/// `apart` items are known to share none with `item` as it is. False if it joined another.
template <typename Item, typename Alike>
bool add_guarded(std::vector<Item>& list, Item item, Alike alike, std::size_t apart = 0) {
  for (std::size_t i = 0; i + apart < list.size(); ++i) {
    if (auto guard = alike(list[i], item) ? either(list[i].guard, item.guard) : std::nullopt) {
      item.guard = std::move(*guard);
      list.erase(list.begin() + static_cast<std::ptrdiff_t>(i));
      add_guarded(list, std::move(item), alike);
      return false;
    }
  }
  list.push_back(std::move(item));
  return true;
}

}  // namespace underpin
