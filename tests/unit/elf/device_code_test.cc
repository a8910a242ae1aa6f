#include "elf/device_code.h"

#include <gtest/gtest.h>

namespace underpin {
namespace {

TEST(Capability, IsReadInThreeSpellings) {
  EXPECT_EQ(Capability::parse("sm_86"), Capability{86});
  EXPECT_EQ(Capability::parse("120"), Capability{120});
  EXPECT_EQ(Capability::parse("10.3"), Capability{103});
  for (const char* text : {"", "sm_", "8", "8.", "-86", "sm_86x", "99999999999999", "[N/A]"}) {
    EXPECT_EQ(Capability::parse(text), std::nullopt) << text;
  }
}

TEST(DeviceCode, RunsOnTheGpusThatItsFormAllows) {
  const auto served = [](const DeviceCode& code) {
    Strings names;
    for (const unsigned gpu : {75U, 80U, 86U, 89U, 90U, 100U, 103U, 120U}) {
      if (code.runs_on({gpu})) {
        names.push_back(std::to_string(gpu));
      }
    }
    return join(names, " ");
  };
  using enum DeviceCode::Form;
  EXPECT_EQ(served({sass, {86}}), "86 89");
  EXPECT_EQ(served({ptx, {89}}), "89 90 100 103 120");
  EXPECT_EQ(served({ptx, {100}, DeviceCode::Reach::family}), "100 103");
  EXPECT_EQ(served({ptx, {100}, DeviceCode::Reach::exact}), "100");
}

}  // namespace
}  // namespace underpin
