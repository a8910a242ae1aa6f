#include "why/finding_groups.h"

#include <gmock/gmock.h>

namespace underpin {
namespace {

TEST(FindingGroups, OneCauseIsExplainedOnceAndErrorsComeFirst) {
  FindingGroups groups;
  groups.record("a", {Cause::undefined_symbol, "f", Severity::warning, "harmless"});
  std::size_t searches = 0;
  for (const char* target : {"a", "b", "c"}) {
    groups.record("library libx.so", target, [&] {
      ++searches;
      return Finding{Cause::missing_library, "libx.so"};
    });
  }
  EXPECT_EQ(searches, 1);
  EXPECT_THAT(groups.findings(), testing::ElementsAre(testing::Field(&Finding::subject, "libx.so"),
                                                      testing::Field(&Finding::subject, "f")));
}

}  // namespace
}  // namespace underpin
