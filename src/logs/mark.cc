#include "logs/mark.h"

namespace underpin {
namespace {

constexpr std::size_t near_before = 2500;
constexpr std::size_t near_after = 1000;

/// The match that is closest before the end of the sighting, or else the first one after it.
std::optional<Pattern::Match> nearest(const LazyPattern& pattern, std::string_view text,
                                      const Sighting& sighting) {
  const Pattern::Span all = surroundings_of(sighting, text);
  const std::size_t close = line_start(text, back_from(sighting.begin, close_by), close_by);
  for (const std::size_t from : {close, all.begin}) {  // the first is usual, and cheaper
    if (auto match = pattern->search_last(text, from, sighting.end, all.end)) {
      return match;
    }
  }
  return pattern->search(text, sighting.end, all.end);
}

}  // namespace

Pattern::Span surroundings_of(const Sighting& sighting, std::string_view text) {
  return {line_start(text, back_from(sighting.begin, near_before), close_by),
          std::min(sighting.end + near_after, text.size())};
}

Pattern::Groups details_of(const Sighting& sighting, std::string_view text) {
  const Signature& signature = *sighting.signature;
  Pattern::Groups groups = (*sighting.pattern)->groups_of(text, {sighting.begin, sighting.end});
  for (const LazyPattern* pattern : {&signature.near, &signature.details_near}) {
    if (const auto match = *pattern ? nearest(*pattern, text, sighting) : std::nullopt) {
      add_missing_groups(groups, match->groups);
    }
  }
  groups.try_emplace("subject");
  return groups;
}

}  // namespace underpin
