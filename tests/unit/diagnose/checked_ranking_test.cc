#include <gmock/gmock.h>

#include "diagnose/ranking.h"

namespace underpin {
namespace {

TEST(CheckedRanking, AClueRanksByTheCauseThatItsCheckFinds) {
  const std::vector<Clue> clues = {{.cause = Cause::missing_header, .subject = "a.h"},
                                   {.cause = Cause::undetermined, .subject = "write"}};
  const auto as_claimed = [](const Clue& clue) { return Finding{clue.cause, clue.subject}; };
  EXPECT_EQ(rank_clues(clues, as_claimed).causes.front().finding.cause, Cause::missing_header);

  const Ranking ranking = rank_clues(clues, [](const Clue& clue) {
    return Finding{clue.subject == "write" ? Cause::disk_full : clue.cause, clue.subject};
  });
  ASSERT_EQ(ranking.causes.size(), 1);
  EXPECT_EQ(ranking.causes.front().finding.cause, Cause::disk_full);
  EXPECT_EQ(ranking.causes.front().folded.size(), 1);
}

TEST(CheckedRanking, ADeeperCauseStillExplainsWhatItsSymptomLedTo) {
  const Ranking ranking = rank_clues(
      {{.cause = Cause::missing_package}, {.cause = Cause::python_module_missing}},
      [](const Clue& clue) {
        return Finding{clue.cause == Cause::python_module_missing ? Cause::environment_shadowing
                                                                  : clue.cause};
      });
  ASSERT_EQ(ranking.causes.size(), 1);
  EXPECT_EQ(ranking.causes.front().finding.cause, Cause::environment_shadowing);
}

TEST(CheckedRanking, AClueThatWasSurvivedCostsNoCheck) {
  std::size_t checks = 0;
  const Ranking ranking =
      rank_clues({{.cause = Cause::missing_tool, .standing = Clue::Standing::survived}},
                 [&](const Clue& clue) {
                   ++checks;
                   return Finding{clue.cause};
                 });
  EXPECT_EQ(checks, 0);
  EXPECT_EQ(ranking.left_over.size(), 1);
}

}  // namespace
}  // namespace underpin
