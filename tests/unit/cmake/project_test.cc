#include "cmake/project.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace underpin {
namespace {

using testing::ElementsAre;

TEST(CmakeProject, KnowsTheConditionsAroundACall) {
  const std::vector<CmakeCall> calls = parse_cmake(
      "IF (A AND NOT B) # add_library(no)\r\n"
      "  if(C)\r\n  else()\r\n"
      "    ADD_LIBRARY(\"a (b\" # )\r\n      ALIAS c)\r\n"
      "  endif()\r\nendif()\r\noption(D \"\" ON)",
      "CMakeLists.txt");
  ASSERT_EQ(calls.size(), 2);
  EXPECT_EQ(calls[0].line, 4);
  EXPECT_THAT(calls[0].arguments, ElementsAre("a (b", "ALIAS", "c"));
  EXPECT_THAT(calls[0].conditions, ElementsAre("A AND NOT B", "NOT (C)"));
  EXPECT_THAT(calls[1].conditions, ElementsAre());
}

TEST(CmakeProject, KeepsBracketsAndEarlierBranches) {
  const std::vector<CmakeCall> calls = parse_cmake(
      "if(NOT ( A OR B ))\ninclude(a)\nelseif(C)\ninclude(b)\nelse()\ninclude(c)\nendif()",
      "a.cmake");
  ASSERT_EQ(calls.size(), 3);
  EXPECT_THAT(calls[0].conditions, ElementsAre("NOT (A OR B)"));
  EXPECT_THAT(calls[1].conditions, ElementsAre("NOT (NOT (A OR B))", "C"));
  EXPECT_THAT(calls[2].conditions, ElementsAre("NOT (NOT (A OR B))", "NOT (C)"));
}

RC_GTEST_PROP(CmakeProject, GivesLinesWithinAnyText, ()) {
  const auto piece = rc::gen::element<std::string>("if(", "else(", "endif(", "include(", "(", ")",
                                                   "\"", "\\", "#", "\n", " ", "a");
  const std::string text = join(*rc::gen::container<Strings>(piece), "");
  for (const CmakeCall& call : parse_cmake(text, "a.cmake")) {
    RC_ASSERT(call.line <= 1 + static_cast<std::size_t>(std::ranges::count(text, '\n')));
    RC_ASSERT(call.name == "include");
  }
}

}  // namespace
}  // namespace underpin
