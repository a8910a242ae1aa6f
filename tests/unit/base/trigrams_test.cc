#include "base/trigrams.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/pattern.h"
#include "support/expressions.h"

namespace underpin {
namespace {

TEST(Trigrams, LeaveOutWhatCannotMatch) {
  const Trigrams trigrams("a.c: Undefined reference to `f1'");
  EXPECT_EQ(trigrams.narrowed(R"((?:undefined|indéfinie) reference(?: of)? to .(\w+))"),
            R"((?:undefined) reference to .(\w+))");
  EXPECT_EQ(trigrams.narrowed("(?i)missing|undefined"), "(?i)undefined");
  EXPECT_EQ(trigrams.narrowed("reference to [`'](?:sin|cos)"), std::nullopt);
  EXPECT_EQ(trigrams.narrowed(R"(missing\pL)"), R"(missing\pL)");
}

RC_GTEST_PROP(Trigrams, ChangeNoMatchAndNoGroup, ()) {
  const std::string expression =
      format("(?P<head>{})(?P<tail>{})", *rc::gen::resize(100, any_expression(2)),
             *rc::gen::resize(100, any_expression(1)));
  const Pattern whole(expression);
  for (int trial = 0; trial < 30; ++trial) {
    const std::string text = *rc::gen::resize(trial, any_text_for_expressions());
    const std::optional<std::string> narrowed = Trigrams(text).narrowed(expression);
    const auto found = narrowed ? Pattern(*narrowed).match(text) : std::nullopt;
    RC_ASSERT(found == whole.match(text));
  }
}

}  // namespace
}  // namespace underpin
