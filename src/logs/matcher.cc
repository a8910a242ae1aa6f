#include "logs/matcher.h"

namespace underpin {
namespace {

/// How much of a long line counts as its line, and how far a match may reach beyond that.
constexpr std::size_t widest_line = 2048;
constexpr std::size_t lines_before_bytes = 320;
constexpr std::size_t lines_after_bytes = 768;
/// One search serves all hits this close. Where hits are dense it goes further, so that the margins
/// around it are not read again and again.
constexpr std::size_t stride = 384;
constexpr std::size_t dense_stride = 16384;

/// IPython numbers the lines of source around each frame, and points at one of them with an arrow.
/// They hold messages that were never printed.
bool is_in_listing(std::string_view text, const Sighting& sighting) {
  static const Pattern numbered(R"(^(?:-*> )?\d+ )");
  static const Pattern arrow(R"((?m)^-+> \d+ )");
  constexpr std::size_t listing_bytes = 600;
  constexpr std::size_t number_bytes = 16;
  const std::size_t start = line_start(text, sighting.end - 1, close_by);
  const std::size_t from = back_from(start, listing_bytes);
  return contains(std::string_view("->0123456789"), text[start]) &&
         numbered.found_in(text.substr(start, number_bytes)) &&
         arrow.found_in(text.substr(from, sighting.end - from + listing_bytes));
}

}  // namespace

Matcher::Matcher(const SignatureIndex& index, std::size_t share)
    : index_(index),
      share_(share),
      searches_(index.wordings().size()),
      horizons_(index.owners().size()) {}

std::vector<OrderedSighting> Matcher::find(const LogPage& page, const PageSurvey& survey) {
  patterns_.turn_to(page, survey);
  for (std::uint32_t number = 0; number < survey.hits.size(); ++number) {
    const auto [offset, anchor] = survey.hits[number];
    if (page.start + offset < horizons_[anchor]) {
      continue;
    }
    horizons_[anchor] = SIZE_MAX;
    for (const std::uint32_t wording : index_.owners()[anchor]) {
      if (wording % shares != share_) {
        continue;
      }
      if (page.start + offset >= searches_[wording].horizon) {
        search_around(page, offset, wording, number);
      }
      horizons_[anchor] = std::min(horizons_[anchor], searches_[wording].horizon);
    }
  }
  std::ranges::stable_sort(found_, comes_before);
  return std::exchange(found_, {});
}

void Matcher::search_around(const LogPage& page, std::size_t hit, std::uint32_t wording,
                            std::uint32_t hit_number) {
  const std::string_view text = page.text;
  const auto& [pattern, uses] = index_.wordings()[wording];
  Search& search = searches_[wording];
  const std::size_t last_horizon = back_from(search.horizon, page.start);
  const bool is_dense = last_horizon > 0 && hit < last_horizon + stride;
  const std::size_t horizon =
      std::max(hit + stride, is_dense ? std::min(hit + dense_stride, page.own_end()) : 0);
  search.horizon = page.start + horizon;
  if (!patterns_.may_match(*pattern)) {
    return;
  }
  std::size_t from = back_from(line_start(text, hit, widest_line), lines_before_bytes);
  from = std::max({line_start(text, from, close_by), back_from(search.resume, page.start),
                   back_from(last_horizon, widest_line)});
  const std::size_t to =
      std::min(line_end(text, horizon, widest_line) + lines_after_bytes, text.size());
  while (from < to) {
    const std::optional<Pattern::Span> match = (*pattern)->find(text, from, to);
    if (!match || match->begin >= horizon) {
      return;
    }
    from = std::max(match->end, match->begin + 1);
    search.resume = page.start + from;
    for (const auto& [signature, rank] : uses) {
      const Sighting sighting{signature, pattern, match->begin, match->end};
      if (qualifies(text, sighting)) {
        found_.push_back({sighting, {hit_number, rank}});
      }
    }
  }
}

/// Applies the signature's conditions, the cheapest first.
bool Matcher::qualifies(std::string_view text, const Sighting& sighting) {
  const Signature& signature = *sighting.signature;
  if ((signature.near && !patterns_.found_near(signature.near, sighting)) ||
      (signature.only_subject && !patterns_.may_match(signature.only_subject))) {
    return false;
  }
  if (signature.unless && patterns_.may_match(signature.unless)) {
    const std::size_t start = line_start(text, sighting.begin, close_by);
    const std::size_t end = line_end(text, sighting.end, close_by);
    if (signature.unless->found_in(text.substr(start, end - start))) {
      return false;
    }
  }
  if ((signature.role == Signature::Role::cause && is_in_listing(text, sighting)) ||
      (signature.unless_near && patterns_.found_near(signature.unless_near, sighting))) {
    return false;
  }
  const auto agree = [&](const auto& names) {
    return patterns_.group(sighting, names.first) == patterns_.group(sighting, names.second);
  };
  if ((signature.same && !agree(*signature.same)) ||
      (signature.differ && agree(*signature.differ))) {
    return false;
  }
  const auto is_in_subject = [&](const LazyPattern& pattern) {
    return patterns_.may_match(pattern) && pattern->found_in(patterns_.group(sighting, "subject"));
  };
  return (!signature.only_subject || is_in_subject(signature.only_subject)) &&
         (!signature.unless_subject || !is_in_subject(signature.unless_subject));
}

}  // namespace underpin
