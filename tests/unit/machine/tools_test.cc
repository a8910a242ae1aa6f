#include "machine/tools.h"

#include <gtest/gtest.h>

namespace underpin {
namespace {

TEST(Banner, GivesTheToolsOwnVersion) {
  for (const auto& [banner, version] : std::map<std::string, std::string>{
           {"gcc (Ubuntu 5.4.0-6ubuntu1~16.04.12) 5.4.0 20160609", "5.4.0"},
           {"g++ (GCC) 4.8.5 20150623 (Red Hat 4.8.5-44)", "4.8.5"},
           {"Ubuntu clang version 14.0.0-1ubuntu1.1", "14.0.0"},
           {"Python 3.13.0rc2", "3.13.0"},
           {"\nSWIG Version 4.0.1\n", "4.0.1"},
           {"GNU Make 4.3", "4.3"},
           {"mpiexec (OpenRTE) 4.1.4", "4.1.4"},
           {"HYDRA build details:\n    Version:          4.2.3\n", "4.2.3"},
           {"1.11.1\n", "1.11.1"}}) {
    EXPECT_EQ(version_in_banner(banner), version) << banner;
  }
}

}  // namespace
}  // namespace underpin
