#include "supply/alternatives.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "base/text.h"

namespace underpin {
namespace {

Strings links_in(std::string_view script) {
  Strings links;
  for (const AlternativeGroup& group : alternatives_in(script)) {
    for (const AlternativeGroup::Link& link : group.links) {
      links.push_back(format("{} {} {}", link.path, link.target, group.priority));
    }
  }
  return links;
}

TEST(Alternatives, VariablesAndContinuedLinesAreFollowed) {
  EXPECT_THAT(
      links_in("v=1.16\nrank=\"34\"\n  update-alternatives --quiet --install /usr/bin/a a \\\n"
               "\t\"/usr/bin/a-$v\" $rank --slave /usr/bin/b b /usr/bin/b-${v};\n"),
      testing::ElementsAre("/usr/bin/a /usr/bin/a-1.16 34", "/usr/bin/b /usr/bin/b-1.16 34"));
}

TEST(Alternatives, WhatOnlyAShellKnowsIsLeftOut) {
  EXPECT_THAT(links_in("alternatives --install /usr/bin/a a /usr/bin/a-$(uname) 1\n"
                       "alternatives --install /usr/bin/$name a /usr/bin/a 1\n"
                       "alternatives --install /usr/bin/a ../a /usr/bin/b 1\n"
                       "# alternatives --install /usr/bin/a a /usr/bin/b 1\n"),
              testing::IsEmpty());
}

TEST(Alternatives, AnyScriptGivesPlainAbsoluteLinks) {
  EXPECT_TRUE(rc::check([] {
    const auto piece =
        rc::gen::element<std::string>("alternatives --install /a a /b 1", " --slave", " /c", " d",
                                      " $v", "v=", "$v$v", "\n", "\\\n", "\"", " ");
    for (const AlternativeGroup& group :
         alternatives_in(join(*rc::gen::container<Strings>(piece), ""))) {
      RC_ASSERT(!group.links.empty());
      for (const AlternativeGroup::Link& link : group.links) {
        RC_ASSERT(link.path.is_absolute() && link.target.is_absolute());
        RC_ASSERT(!contains(link.path.native() + link.name + link.target.native(), '$'));
      }
    }
  }));
}

}  // namespace
}  // namespace underpin
