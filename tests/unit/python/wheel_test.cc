#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "python/records.h"
#include "python/versions.h"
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

TEST(Requirements, AreReadInEverySpelling) {
  const Metadata metadata = Metadata::parse(
      "Name: kit\r\nVersion: 1.0\r\nRequires-Dist: pillow (!=8.3.*, >=5.3)\r\n"
      "Requires-Dist: cuda-toolkit[cudart, cufft]==13.2; platform_system == \"Linux\"\r\n"
      "Requires-Dist: own @ https://example.org/own-1.0.zip\r\n\r\nVersion: prose\r\n");
  ASSERT_EQ(metadata.requirements.size(), 3U);
  EXPECT_EQ(metadata.version, "1.0");
  EXPECT_EQ(metadata.requirements[0].text(), "pillow!=8.3.*,>=5.3");
  EXPECT_EQ(metadata.requirements[1].extras, (Strings{"cudart", "cufft"}));
  EXPECT_EQ(metadata.requirements[2].text(), "own");
}

TEST(Requirements, ApplyOnlyWhereTheirMarkerSurelyHolds) {
  const auto applies = [](const std::string& marker, std::string_view extra = "") {
    return Requirement::parse("kit; " + marker).value().applies_to({11}, extra);
  };
  EXPECT_TRUE(applies("python_version >= '3.9'"));
  EXPECT_FALSE(applies("python_version < '3.10'"));
  EXPECT_TRUE(applies("os_name == 'nt' or sys_platform == 'linux' and 'inu' in sys_platform"));
  EXPECT_FALSE(applies("(sys_platform == 'linux' or os_name == 'nt') and extra == 'all'"));
  EXPECT_TRUE(applies("extra == 'And-CUDA'", "and_cuda"));
  EXPECT_FALSE(applies("platform_release != '1'"));
  EXPECT_FALSE(applies(std::string(100'000, '(')));
}

TEST(PythonVersions, MeetSpecifiersAsPep440Says) {
  for (const auto& [version, specifiers, is_met] :
       std::vector<std::tuple<std::string, std::string, bool>>{{"2.5.1+cpu", "==2.5.1", true},
                                                               {"2.5.1", "==2.5.1+cpu", false},
                                                               {"2.5", "==2.5.0", true},
                                                               {"8.3.1", "!=8.3.*", false},
                                                               {"3.9.4", "~=3.9.0", true},
                                                               {"3.10", "~=3.9.0", false},
                                                               {"2.0rc1", "<2", false},
                                                               {"1.0.post1", ">1.0", false},
                                                               {"1!0.1", ">9", true},
                                                               {"2.4.6", ">=1.22, <2.1", false},
                                                               {"unknown", "<1", true}}) {
    EXPECT_EQ(meets_specifiers(version, specifiers), is_met) << version << specifiers;
  }
}

RC_GTEST_PROP(PythonVersions, AreOrderedByReleaseAndThenByStage, ()) {
  const Strings stages = {".dev1", "a1.dev1", "a1", "a2", "b1", "rc1", "", ".post1.dev1", ".post1"};
  const auto any = [&] {
    return std::tuple(*rc::gen::inRange(0, 12), *rc::gen::inRange<std::size_t>(0, stages.size()));
  };
  const auto text = [&](const auto& version) {
    return format("1.{}{}", std::get<0>(version), stages[std::get<1>(version)]);
  };
  const auto one = any();
  const auto other = any();
  RC_ASSERT(meets_specifiers(text(one), ">=" + text(other)) == (one >= other));
  RC_ASSERT(meets_specifiers(text(one), "!=" + text(other)) == (one != other));
}

RC_GTEST_PROP(FileRecords, GiveEachSourceWithItsSize, (std::uint32_t size)) {
  const std::string name =
      "kit/" + *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a, \"\xc3"))) +
      ".py";
  const auto files = parse_file_record(format("kit/data.txt,,\r\n\"{}\",sha256=x,{}\r\n\r\n",
                                              replace_all(name, "\"", "\"\""), size));
  RC_ASSERT(files.size() == 1U);
  RC_ASSERT(files[0].path == name);
  RC_ASSERT(files[0].size.value() == size);
}

}  // namespace
}  // namespace underpin
