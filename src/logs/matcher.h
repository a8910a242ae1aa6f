#pragma once

#include <vector>

#include "logs/page_patterns.h"

namespace underpin {

struct OrderedSighting : Sighting {
  /// Of those that begin together: the hit that led to it, and then the rank of its pattern.
  std::pair<std::uint32_t, std::uint32_t> order;
};

/// Finds signatures on the pages of one log, in turn. A pattern is compiled and run only around a
/// hit of one of its anchors, so most text meets no pattern at all.
class Matcher {
 public:
  /// The patterns are dealt out to so many matchers, which may work side by side.
  static constexpr std::size_t shares = 4;

  Matcher(const SignatureIndex& index, std::size_t share);

  /// Those that meet the conditions of their signature, sorted by where they begin.
  std::vector<OrderedSighting> find(const LogPage& page, const PageSurvey& survey);

 private:
  /// How far one pattern has got, counted from the start of the log.
  struct Search {
    std::size_t resume = 0;   ///< the end of its last match
    std::size_t horizon = 0;  ///< hits before this have been dealt with
  };

  void search_around(const LogPage& page, std::size_t hit, std::uint32_t wording,
                     std::uint32_t hit_number);
  bool qualifies(std::string_view text, const Sighting& sighting);

  const SignatureIndex& index_;
  std::size_t share_;
  std::vector<Search> searches_;       ///< for each wording
  std::vector<std::size_t> horizons_;  ///< for each anchor, the least of its searches'
  PagePatterns patterns_;
  std::vector<OrderedSighting> found_;
};

inline bool comes_before(const OrderedSighting& one, const OrderedSighting& other) {
  return std::tie(one.begin, one.order) < std::tie(other.begin, other.order);
}

}  // namespace underpin
