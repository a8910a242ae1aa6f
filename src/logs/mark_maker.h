#pragma once

#include <span>
#include <vector>

#include "logs/matcher.h"

namespace underpin {

/// Makes marks of the sightings on the pages of one log, in turn. Of those that overlap, only the
/// one whose signature comes first is kept.
class MarkMaker {
 public:
  explicit MarkMaker(const SignatureIndex& index) : index_(index) {}

  /// `found` is what each matcher has given. The marks are in order; those near the end of the page
  /// are held back, because the next one may outrank them.
  std::vector<Mark> settle(const LogPage& page, const PageSurvey& survey,
                           std::span<const std::vector<OrderedSighting>> found);

 private:
  void take(const LogPage& page, std::span<const std::vector<OrderedSighting>> found);
  void drop_outranked(std::string_view text);
  Mark mark_of(const Sighting& sighting, const LogPlace& place, std::string_view text);
  bool is_hedged(const Sighting& sighting, std::string_view text);

  const SignatureIndex& index_;
  PagePatterns patterns_;
  std::vector<OrderedSighting> pending_;
  std::size_t page_start_ = 0;
};

}  // namespace underpin
