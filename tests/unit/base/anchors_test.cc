#include "base/anchors.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/pattern.h"
#include "support/expressions.h"

namespace underpin {
namespace {

using testing::UnorderedElementsAre;

TEST(Anchors, AreTheLongestFixedText) {
  EXPECT_THAT(anchors_of(R"(\w+: No Such File\d+ or \d+)"), UnorderedElementsAre(": no such file"));
  EXPECT_THAT(anchors_of(R"(-- Looking for \S+ - found)"), UnorderedElementsAre(" - found"));
  EXPECT_THAT(anchors_of(R"((?:cannot|unable to) go)"),
              UnorderedElementsAre("cannot go", "unable to go"));
  EXPECT_THAT(anchors_of(R"(one\.two.*|(?i:Three)+)"), UnorderedElementsAre("one.two", "three"));
  EXPECT_THAT(anchors_of(R"(word|\d+)"), testing::Contains(""));
}

RC_GTEST_PROP(Anchors, OneIsInEveryMatch, ()) {
  const std::string expression = *rc::gen::resize(100, any_expression(2));
  const Pattern pattern(expression);
  for (int trial = 0; trial < 20; ++trial) {
    std::string text = *any_text_for_expressions();
    if (const auto match = pattern.search(text, 0, text.size())) {
      text = text.substr(match->begin, match->end - match->begin);
      std::ranges::transform(text, text.begin(), fold_byte);
      RC_ASSERT(std::ranges::any_of(anchors_of(expression), [&](const std::string& anchor) {
        return contains_text(text, anchor);
      }));
    }
  }
}

}  // namespace
}  // namespace underpin
