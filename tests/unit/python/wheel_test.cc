#include "python/wheel.h"

#include <gtest/gtest.h>

namespace underpin {
namespace {

TEST(WheelTags, NameThePythonsThatFit) {
  const auto fits = [](const std::string& tags, PythonAbi abi) {
    return WheelTags::parse("demo-1.0-" + tags + "-any.whl").value().fits(abi);
  };
  EXPECT_TRUE(fits("py2.py3-none", {6}));
  EXPECT_TRUE(fits("cp37-cp37m", {7}));
  EXPECT_FALSE(fits("cp311-cp311", {12}));
  EXPECT_TRUE(fits("cp39-abi3", {12}));
  EXPECT_FALSE(fits("cp39-abi3", {8}));
  EXPECT_FALSE(fits("cp39-abi3", {13, true}));
  EXPECT_FALSE(fits("cp313-cp313t", {13}));
  EXPECT_FALSE(fits("cp27-cp27mu", {11}));
  EXPECT_FALSE(fits("pp310-pypy310_pp73", {10}));
}

TEST(WheelTags, NameTheSystemsThatFit) {
  const auto runs = [](const std::string& platform) {
    return WheelTags::parse("demo-1-py3-none-" + platform + ".whl")->runs_on(architectures::x86_64);
  };
  EXPECT_TRUE(runs("manylinux_2_17_x86_64.manylinux2014_x86_64"));
  EXPECT_FALSE(runs("manylinux_2_28_aarch64"));
  EXPECT_FALSE(runs("musllinux_1_2_x86_64"));
  EXPECT_FALSE(runs("macosx_10_9_x86_64"));
}

TEST(WheelMetadata, ListsWhatPipWouldInstall) {
  EXPECT_EQ(required_projects("Requires-Dist: NVIDIA-cublas.cu12==12.1; os_name == 'posix'\n"
                              "Requires-Dist: pytest; extra == 'test'\n\nRequires-Dist: prose\n"),
            Strings{"nvidia_cublas_cu12"});
}

}  // namespace
}  // namespace underpin
