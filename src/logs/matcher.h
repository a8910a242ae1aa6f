#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "knowledge/signatures.h"
#include "logs/prefilter.h"

namespace underpin {

/// A place in the flat text where a signature was found.
struct Mark {
  const Signature* signature = nullptr;
  std::size_t begin = 0;
  std::size_t end = 0;
  Pattern::Groups groups;
  bool is_hedged = false;  ///< its line calls itself a warning
};

/// The start of the line that has `offset`, or `most` bytes back if the line is longer.
std::size_t line_start(std::string_view text, std::size_t offset, std::size_t most);
std::size_t line_end(std::string_view text, std::size_t offset, std::size_t most);

/// Finds signatures in a text that grows at its end and shrinks at its start. A pattern is compiled
/// and run only around a hit of one of its anchors, so most text meets no pattern at all.
class Matcher {
 public:
  /// No mark, with all that decides on it, reaches further than this from its anchor.
  static constexpr std::size_t reach = 6144;

  /// This indexes the anchors. A copy of a matcher shares that work.
  explicit Matcher(const Signatures& signatures);

  /// The marks that are settled once the text has been searched up to `to`, in order. Of those that
  /// overlap, only the one whose signature comes first is kept.
  std::vector<Mark> advance(std::string_view text, std::size_t to);

  /// The text has lost its first `count` bytes.
  void shift(std::size_t count);

 private:
  /// One pattern of a signature, and how far it has got.
  struct Search {
    const Signature* signature;
    const LazyPattern* pattern;
    std::size_t resume = 0;   ///< the end of its last match
    std::size_t horizon = 0;  ///< hits before this have been dealt with
  };

  void search_around(std::string_view text, std::size_t hit, Search& search);
  bool qualifies(std::string_view text, Mark& mark) const;
  void drop_outranked(std::string_view text);

  std::vector<Search> searches_;
  std::vector<const LazyPattern*> hedges_;
  std::shared_ptr<const Prefilter> prefilter_;
  std::string buffer_;
  std::size_t searched_ = 0;
  std::vector<Mark> pending_;
};

}  // namespace underpin
