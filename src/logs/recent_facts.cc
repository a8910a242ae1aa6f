#include "logs/recent_facts.h"

#include <unordered_set>

namespace underpin {
namespace {

void keep_latest(Strings& values) {
  std::unordered_set<std::string_view> seen;
  Strings latest;
  for (auto value = values.rbegin();
       value != values.rend() && latest.size() < RecentFacts::most_values; ++value) {
    if (seen.insert(*value).second) {
      latest.push_back(*value);
    }
  }
  values.assign(std::make_move_iterator(latest.rbegin()), std::make_move_iterator(latest.rend()));
}

}  // namespace

void RecentFacts::note(const Pattern::Groups& groups) {
  for (const auto& [name, value] : groups) {
    if (value.empty()) {
      continue;
    }
    Strings& values = facts_[name];
    values.push_back(value);
    if (values.size() == 8 * most_values) {
      keep_latest(values);
    }
  }
}

LogFacts RecentFacts::finish() && {
  for (auto& [name, values] : facts_) {
    keep_latest(values);
  }
  return std::move(facts_);
}

}  // namespace underpin
