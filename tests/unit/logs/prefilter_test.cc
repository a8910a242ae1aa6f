#include "logs/prefilter.h"

#include <rapidcheck/gtest.h>

#include "base/anchors.h"

namespace underpin {
namespace {

std::string random_letters(std::size_t least, std::size_t most, const std::string& alphabet) {
  return *rc::gen::container<std::string>(*rc::gen::inRange(least, most + 1),
                                          rc::gen::elementOf(alphabet));
}

RC_GTEST_PROP(Prefilter, FindsEachAnchorOnceWhereverTheTextIsDivided, ()) {
  Strings anchors(8);
  std::ranges::generate(anchors, [] { return random_letters(shortest_anchor, 9, "a "); });
  const std::string text = random_letters(0, 600, "aA \n");
  std::string folded = text;
  std::ranges::transform(text, folded.begin(), fold_byte);
  std::vector<int> expected(anchors.size());
  for (std::size_t anchor = 0; anchor < anchors.size(); ++anchor) {
    for (std::size_t at = 0; (at = folded.find(anchors[anchor], at)) != std::string::npos; ++at) {
      ++expected[anchor];
    }
  }

  const std::vector<std::string_view> views(anchors.begin(), anchors.end());
  const Prefilter prefilter(views);
  const std::size_t middle = *rc::gen::inRange<std::size_t>(0, text.size() + 1);
  std::vector<Prefilter::Hit> hits = prefilter.find(text, 0, middle);
  std::ranges::copy(prefilter.find(text, middle, text.size()), std::back_inserter(hits));
  std::vector<int> found(anchors.size());
  for (const Prefilter::Hit& hit : hits) {
    ++found[hit.anchor];
  }
  RC_ASSERT(found == expected);
  RC_ASSERT(std::ranges::is_sorted(hits, {}, &Prefilter::Hit::offset));
}

}  // namespace
}  // namespace underpin
