#include "logs/page_patterns.h"

namespace underpin {
namespace {

/// Where sightings are dense, one search for what is near serves all that lie this close.
constexpr std::size_t near_stride = 16384;
/// RE2 reads the groups of a small pattern several times as fast. So many matches on one page pay
/// for compiling the narrowed one.
constexpr std::size_t matches_worth_compiling = 64;

}  // namespace

void PagePatterns::turn_to(const LogPage& page, const PageSurvey& survey) {
  text_ = page.text;
  trigrams_ = survey.trigrams ? &*survey.trigrams : nullptr;
  ++page_number_;
}

PagePatterns::Knowledge& PagePatterns::knowledge_of(const LazyPattern& pattern) {
  Knowledge& known = known_[&pattern];
  if (known.page_number != page_number_) {
    known = {.page_number = page_number_,
             .narrowed = trigrams_ != nullptr ? trigrams_->narrowed(pattern.expression())
                                              : std::string(pattern.expression()),
             .reader = std::move(known.reader)};
  }
  return known;
}

bool PagePatterns::found_near(const LazyPattern& pattern, const Sighting& sighting) {
  Knowledge& known = knowledge_of(pattern);
  if (!known.narrowed) {
    return false;
  }
  const auto [from, to] = surroundings_of(sighting, text_);
  std::optional<Pattern::Span>& first = known.first_match;
  if (first && first->begin >= from && first->end <= to) {
    return true;
  }
  if (from < known.searched.begin || to > known.searched.end || (first && first->begin < from)) {
    const bool is_dense = !first && from < known.searched.end;
    known.searched = {from, std::min(to + (is_dense ? near_stride : 0), text_.size())};
    first = pattern->find(text_, from, known.searched.end);
  }
  return first && first->begin < to && (first->end <= to || pattern->find(text_, from, to));
}

const Pattern::Groups& PagePatterns::own_groups(const Sighting& sighting) {
  Knowledge& known = knowledge_of(*sighting.pattern);
  // Each rank of a job prints the same message. \b and $ look at one byte beyond it.
  const bool is_inside = sighting.begin > 0 && sighting.end < text_.size();
  const std::string_view message =
      is_inside ? text_.substr(sighting.begin - 1, sighting.end - sighting.begin + 2) : "";
  if (std::exchange(known.last_message, message) == message && is_inside) {
    return known.last_groups;
  }
  const Pattern::Span span = {sighting.begin, sighting.end};
  if (!known.narrowed || ++known.matches_read < matches_worth_compiling) {
    return known.last_groups = (*sighting.pattern)->groups_of(text_, span);
  }
  if (!known.reader || (known.matches_read == matches_worth_compiling &&
                        known.reader->expression() != *known.narrowed)) {
    known.reader.emplace(*known.narrowed);
  }
  return known.last_groups = known.reader->groups_of(text_, span);
}

bool PagePatterns::may_have_more_groups(const Signature& signature) {
  const auto may_give_some = [&](const LazyPattern& pattern) {
    return pattern && may_match(pattern) && contains_text(pattern.expression(), "(?P<");
  };
  return may_give_some(signature.near) || may_give_some(signature.details_near);
}

Pattern::Groups PagePatterns::groups(const Sighting& sighting) {
  return may_have_more_groups(*sighting.signature) ? details_of(sighting, text_)
                                                   : own_groups(sighting);
}

bool PagePatterns::may_give(const LazyPattern& pattern, std::string_view name) {
  return pattern && may_match(pattern) &&
         contains_text(pattern.expression(), std::string("(?P<").append(name).append("__"));
}

bool PagePatterns::may_give_nearby(const Signature& signature, std::string_view name) {
  return may_give(signature.near, name) || may_give(signature.details_near, name);
}

std::string PagePatterns::group(const Sighting& sighting, const std::string& name) {
  if (may_give(*sighting.pattern, name)) {
    const Pattern::Groups& own = own_groups(sighting);
    if (const auto group = own.find(name); group != own.end() && !group->second.empty()) {
      return group->second;
    }
  }
  return may_give_nearby(*sighting.signature, name) ? details_of(sighting, text_)[name] : "";
}

}  // namespace underpin
