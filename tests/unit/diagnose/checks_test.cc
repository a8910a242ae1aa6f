#include "diagnose/checks/checks.h"

#include <gmock/gmock.h>

#include "support/scratch.h"

namespace underpin {
namespace {

/// A failure of `make` with no program on PATH but those in the scratch folder.
Finding check_with(const Scratch& scratch, const Clue& clue) {
  const Environment environment({{"PATH", scratch / "bin"}, {"HOME", scratch / "home"}});
  return check_on_machine(clue, {{"make"}, environment, environment});
}

TEST(Checks, AToolThatIsOnPathGetsNoRepair) {
  const Scratch scratch;
  const Clue clue{.cause = Cause::missing_tool, .subject = "kitgen"};
  EXPECT_NE(check_with(scratch, clue).first_action<UnpackPackage>(), nullptr);
  scratch.shell("mkdir bin; cp /bin/true bin/kitgen");
  EXPECT_FALSE(check_with(scratch, clue).is_repairable());
}

TEST(Checks, AFileOfPkgConfigBringsTheProgram) {
  const Finding finding = check_with(
      Scratch(),
      {.cause = Cause::missing_package, .subject = "kit", .line = {1, "No package 'kit' found"}});
  const auto* unpack = finding.first_action<UnpackPackage>();
  ASSERT_NE(unpack, nullptr);
  EXPECT_EQ(unpack->need.label(), "kit.pc");
  EXPECT_THAT(unpack->companions, testing::ElementsAre(testing::Field(&Need::name, "pkg-config")));
}

TEST(Checks, OnlyCMakesUsersAreWarnedOfItsCache) {
  const auto cautions = [](const std::string& line) {
    return join(check_with(Scratch(),
                           {.cause = Cause::missing_package, .subject = "kit", .line = {1, line}})
                    .avoid,
                " ");
  };
  EXPECT_THAT(cautions("Could NOT find kit"), testing::HasSubstr("CMake"));
  EXPECT_EQ(cautions("configure: error: kit is required"), "");
}

}  // namespace
}  // namespace underpin
