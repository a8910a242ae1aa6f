#include <gmock/gmock.h>

#include "doctor/demand.h"
#include "doctor/doctor.h"
#include "doctor/repair.h"

namespace underpin {
namespace {

TEST(Doctor, TheDefaultPythonStaysIfItFits) {
  Machine machine;
  machine.tools = {{"python", "/a/python3", "3.9.2", true}, {"python", "/b/python3", "3.12.1"}};
  Profile profile;
  profile.needs = {{.kind = Prerequisite::Kind::program, .names = {"python"}}};
  EXPECT_EQ(python_for(profile, machine), "/a/python3");
  profile.needs.front().version = VersionRange::up_to("3.8");
  EXPECT_EQ(python_for(profile, machine), "");
}

TEST(Doctor, AMisspeltVariableCanBeRepaired) {
  Machine machine;
  machine.settings.strays = {{"LD_LIBRARY", "LD_LIBRARY_PATH", "/opt/kit/lib"}};
  const Findings findings = repairable_findings(judge_settings(machine));
  ASSERT_EQ(findings.size(), 1);
  const auto* adjust = findings.front().first_action<Adjust>();
  ASSERT_NE(adjust, nullptr);
  EXPECT_EQ(adjust->effects.exposures.front().variable, "LD_LIBRARY_PATH");
  EXPECT_EQ(adjust->effects.exposures.front().path, "/opt/kit/lib");
}

}  // namespace
}  // namespace underpin
