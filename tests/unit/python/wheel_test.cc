#include <gtest/gtest.h>

#include "python/metadata.h"
#include "python/wheel_tags.h"

namespace underpin {
namespace {

// tests/e2e/registries/wheel-tags.sh holds the rest against the library that pip uses.
TEST(WheelTags, FollowTheRulesOfOtherBuildsAndCpus) {
  const auto tags = [](const std::string& text) {
    return WheelTags::parse("demo-1.0-" + text + ".whl").value();
  };
  const auto fits_debug_build = [&](const std::string& text, PythonAbi python) {
    return tags(text + "-linux_x86_64").fit(python, true, architectures::x86_64, 36);
  };
  EXPECT_TRUE(fits_debug_build("cp311-cp311d", {11}));
  EXPECT_TRUE(fits_debug_build("cp311-cp311", {11}));
  EXPECT_TRUE(fits_debug_build("cp37-cp37dm", {7}));
  EXPECT_FALSE(fits_debug_build("cp37-cp37m", {7}));
  EXPECT_EQ(tags("py3-none-manylinux2014_aarch64").oldest_glibc(architectures::aarch64), 17);
  EXPECT_EQ(tags("py3-none-manylinux1_aarch64").oldest_glibc(architectures::aarch64), std::nullopt);
  EXPECT_EQ(tags("py3-none-manylinux1_i686").oldest_glibc(architectures::x86_32), 5);
}

TEST(WheelMetadata, ListsWhatPipWouldInstall) {
  EXPECT_EQ(required_projects("Requires-Dist: NVIDIA-cublas.cu12==12.1; os_name == 'posix'\n"
                              "Requires-Dist: pytest; extra == 'test'\n\nRequires-Dist: prose\n"),
            Strings{"nvidia_cublas_cu12"});
}

}  // namespace
}  // namespace underpin
