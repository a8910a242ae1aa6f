#include "audit/variants.h"

#include "audit/logic.h"

namespace underpin {

bool is_same_origin(const Pin& left, const Pin& right) {
  return left.name == right.name && left.url == right.url && left.hash == right.hash &&
         left.revision == right.revision && left.version == right.version &&
         left.bootstrap == right.bootstrap;
}

std::vector<Pins> group_variants(Pins pins) {
  std::vector<Pins> groups;
  std::map<std::tuple<const ProjectFile*, std::size_t, std::string>, std::size_t> index;
  for (Pin& pin : pins) {
    const auto [entry, is_new] =
        index.try_emplace({pin.declared.file, pin.declared.line, pin.name}, groups.size());
    (is_new ? groups.emplace_back() : groups[entry->second]).push_back(std::move(pin));
  }
  return groups;
}

void drop_impossible_variants(Pins& pins) {
  for (Pins& variants : group_variants(std::exchange(pins, {}))) {
    const std::size_t before = pins.size();
    for (Pin& pin : variants) {
      if (can_hold(pin.guard)) {
        pin.guard = without_implied(std::move(pin.guard));
        pins.push_back(pin);
      }
    }
    // A command that seems never to run more likely asks of something that has changed unseen.
    if (pins.size() == before) {
      std::ranges::move(variants, std::back_inserter(pins));
    }
  }
}

void unify_questions(Pins& pins) {
  std::map<std::string_view, const Question*> by_text;
  for (Pin& pin : pins) {
    for (const auto& [question, holds] : std::exchange(pin.guard, {})) {
      append_once(pin.guard, {by_text.try_emplace(question->text, question).first->second, holds});
    }
  }
}

void fold_variants(Pins& pins, Conditions& conditions) {
  constexpr std::size_t most_folded = 256;
  for (Pins& variants : group_variants(std::exchange(pins, {}))) {
    for (auto first = variants.begin(); first != variants.end();) {
      const auto is_alike = [&](const Pin& other) { return is_same_origin(*first, other); };
      const auto end = variants.size() > most_folded
                           ? first + 1
                           : std::stable_partition(first + 1, variants.end(), is_alike);
      std::vector<Guard> guards;
      std::transform(first, end, std::back_inserter(guards), std::mem_fn(&Pin::guard));
      first->guard = conditions.any_of(std::move(guards));
      pins.push_back(std::move(*first));
      first = end;
    }
  }
}

}  // namespace underpin
