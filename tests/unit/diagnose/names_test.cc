#include "diagnose/needs/names.h"

#include <gmock/gmock.h>

#include "logs/complaint.h"

namespace underpin {
namespace {

Mention mention_in(const std::string& line, Need::Kind kind, const std::string& name,
                   const std::string& package = "") {
  return Words({line}).mention_of({{kind, name}}, package);
}

TEST(Words, KnowAFileByItsName) {
  using enum Need::Kind;
  EXPECT_EQ(mention_in("it requires the PCRE library.", header, "pcre2.h"), Mention::by_name);
  EXPECT_EQ(mention_in("Can't find Google Log (glog).", header, "glog/logging.h"),
            Mention::by_name);
  EXPECT_EQ(mention_in("needs xcb-xkb >= 1.10", pkg_config, "xcb-xkb"), Mention::exact);
  EXPECT_EQ(mention_in("no Fortran compiler", program, "gfortran"), Mention::similar);
  EXPECT_EQ(mention_in("zlib is needed", link_library, "z", "zlib1g-dev"), Mention::similar);
}

TEST(Words, PassOverEverydayWordsAndPaths) {
  using enum Need::Kind;
  EXPECT_EQ(mention_in("error: no such file", program, "file"), Mention::none);
  EXPECT_EQ(mention_in("the check has failed", pkg_config, "check"), Mention::none);
  EXPECT_EQ(mention_in("see /home/doxygen/log", program, "doxygen"), Mention::none);
  EXPECT_TRUE(Words({"failed in /tmp/pip-a1 at 12"}) == Words({"failed in /tmp/pip-b2 at 34"}));
}

TEST(Complaint, LeavesOutWhatWasOnlyReported) {
  const Complaint complaint = complaint_in(
      "checking for doxygen... no\nWARNING: doxygen not found\nchecking for yacc... no\n"
      "configure: error: no parser generator\n");
  EXPECT_THAT(complaint.lines, testing::ElementsAre("configure: error: no parser generator"));
  EXPECT_EQ(complaint.last_probe, "checking for yacc... no");
  EXPECT_THAT(complaint_in("CMake Error at a:1 (message):\nno glog\n-- Could NOT find Doxygen\n"
                           "CMake Warning at a:2:\nno TBB\n-- Configuring incomplete\n")
                  .lines,
              testing::ElementsAre("CMake Error at a:1 (message):", "no glog"));
}

}  // namespace
}  // namespace underpin
