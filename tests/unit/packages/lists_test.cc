#include <gmock/gmock.h>

#include "base/platform.h"
#include "packages/apt_lists.h"
#include "packages/apt_releases.h"
#include "packages/conda.h"
#include "packages/conda_logins.h"
#include "packages/rpm_metadata.h"
#include "support/scratch.h"

namespace underpin {
namespace {

using testing::ElementsAre;

TEST(AptLists, AFileBelongsToTheVersionOfItsOwnRelease) {
  const Scratch scratch;
  write_file(scratch / "old_main_Contents-all", "usr/lib/libkit.so.1 libs/kit\n");
  write_file(scratch / "old_main_binary-all_Packages", "Package: kit\nVersion: 1.9\n");
  write_file(scratch / "new_main_Contents-all",
             "usr/lib/libkit.so.2 libs/kit\nusr/bin/tool devel/tool\n");
  write_file(scratch / "new_main_binary-all_Packages",
             "Package: kit\nVersion: 2.0\n\nPackage: tool\nVersion: 3\n");
  FileIndex::Builder builder;
  read_apt_lists(scratch.path(), "Package: kit\nVersion: 2.0\n\nPackage: tool\nVersion: 3+u1\n",
                 builder);
  const FileIndex index = std::move(builder).write(scratch / "index", "");
  EXPECT_THAT(index.find("libkit.so.1"),
              ElementsAre(PackagedFile{"usr/lib", {"kit", "1.9", false}}));
  EXPECT_THAT(index.find("libkit.so.2"), ElementsAre(PackagedFile{"usr/lib", {"kit", "2.0"}}));
  // A security update has no list of files.
  EXPECT_THAT(index.find("tool"), ElementsAre(PackagedFile{"usr/bin", {"tool", "3+u1"}}));
}

TEST(AptReleases, KeepTheMirrorAndItsKeys) {
  const std::vector<EarlierRelease> earlier = earlier_releases(
      {{"a.list",
        "deb [signed-by=/k] http://m.test jammy main # own\ndeb http://v.test stable x\n"},
       {"b.sources",
        "URIs: http://m.test\nSuites: jammy jammy-updates\nSigned-By: /k\n\n"
        "URIs: http://s.test\nSuites: jammy-security\n"}});
  ASSERT_EQ(earlier.size(), 2U);
  EXPECT_EQ(earlier[0].sources,
            SourceFiles({{"0.list", "deb [signed-by=/k] http://m.test focal main\n"},
                         {"1.sources", "URIs: http://m.test\nSuites: focal\nSigned-By: /k\n\n"}}));
  EXPECT_EQ(earlier[1].title, "Ubuntu 18.04");
  EXPECT_TRUE(earlier_releases({{"a.list", "deb http://m.test stretch main"}}).empty());
  EXPECT_TRUE(earlier_releases({{"a.list", "# deb http://m.test jammy main"}}).empty());
}

TEST(RpmMetadata, LeavesOutOtherProcessorsAndNamesThatAreOptions) {
  std::string text;
  for (const auto& [name, processor] : std::vector<std::pair<std::string, std::string_view>>{
           {"kit", host_processor}, {"foreign", "s390x"}, {"--nogpgcheck", "noarch"}}) {
    text += format(R"(<package type="rpm"><name>{}</name><arch>{}</arch>
      <version epoch="2" ver="1.0" rel="3"/><checksum type="sha256" pkgid="YES">ab</checksum>
      <size package="12" installed="99"/><location href="Packages/k/kit.rpm"/></package>)",
                   name, processor);
  }
  text = "<metadata>" + text + "</metadata>";
  Strings found;
  read_rpm_packages(ByteSource::of_text("primary", text), [&](const Package& each) {
    found.push_back(
        format("{} {} {} {} {}", each.name, each.version, each.file_name, each.sha256, each.size));
  });
  EXPECT_THAT(found, ElementsAre("kit 2:1.0-3 kit.rpm ab 12"));
}

TEST(CondaAnswer, IsStoredWithoutTheMirrorsAddress) {
  const CondaAnswer answer{
      {{Origin::conda_forge, "kit", "1.0", "kit-1.0-0.conda", "ab", 12, "https://m.test/t/token"}},
      "lib",
      "libkit.so.1",
      {"2.0"}};
  const std::string text = answer.serialise();
  EXPECT_FALSE(contains_text(text, "token"));
  EXPECT_EQ(CondaAnswer::parse(text).value_or(CondaAnswer()).serialise(), text);
  EXPECT_FALSE(CondaAnswer::parse(CondaAnswer().serialise()));
  EXPECT_FALSE(CondaAnswer::parse(text.substr(0, text.size() / 2)));
  EXPECT_FALSE(CondaAnswer::parse(replace_all(text, "\"format\":1", "\"format\":2")));
}

TEST(CondaLogins, CompletesOnlyWhatLiesUnderAConfiguredUrl) {
  CondaLogins logins;
  logins.read(
      "channel_alias: https://a:1@m.test # https://old:0@m.test/cf\n"
      "channels: ['https://b:${WORD}@m.test/cf/', https://t.test/t/3/cf]",
      Environment(Environment::Variables{{"WORD", "2"}}));
  EXPECT_EQ(logins.complete("https://b:*****@m.test/cf/x"), "https://b:2@m.test/cf/x");
  EXPECT_EQ(logins.complete("https://b:a/@b@m.test/cf/x"), "https://b:2@m.test/cf/x");
  EXPECT_EQ(logins.complete("https://m.test/cf2/x"), "https://a:1@m.test/cf2/x");
  EXPECT_EQ(logins.complete("https://t.test/t/<TOKEN>/cf/x"), "https://t.test/t/3/cf/x");
  EXPECT_EQ(logins.complete("https://c:*****@m.test.other/x"), "https://m.test.other/x");
  EXPECT_EQ(logins.complete("http://m.test/cf/x"), "http://m.test/cf/x");
}

TEST(CondaSource, GivesTheSolverNothingButNamesAndVersions) {
  const Scratch scratch;
  CondaSource source(Environment({{"HOME", scratch.path()}, {"PATH", scratch.path()}}), {});
  for (const auto& [package, versions] : std::vector<std::pair<std::string, std::string>>{
           {"--file", "=x"}, {"other::kit", ""}, {"kit", ">=1[channel=other]"}}) {
    const Need need{.name = "libkit.so.1", .conda_package = package, .conda_versions = versions};
    EXPECT_THAT([&] { source.find(need); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("is not a package's name")));
  }
}

}  // namespace
}  // namespace underpin
