#include "machine/settings.h"

#include <rapidcheck.h>

#include "base/escape.h"
#include "support/scratch.h"

namespace underpin {
namespace {

TEST(Settings, FindsAnAssignmentAmongOtherLines) {
  EXPECT_TRUE(rc::check([] {
    const auto before = *rc::gen::container<Strings>(
        rc::gen::element<std::string>("\n", "\r\n", "# A=1\n", "alias b=c\n", "[ a = b ]\n"));
    const auto start = *rc::gen::element<std::string>("", "  ", "export ", "\texport\t");
    const auto end = *rc::gen::element<std::string>("", "\n", " # why", "; true");
    const std::string value = shell_quote(
        *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a/:$ ;#\"="))));
    const auto found = parse_assignments(join(before, "") + start + "CPATH=" + value + end);
    RC_ASSERT(found.size() == 1U);
    RC_ASSERT(found.front().line == before.size() + 1);
    RC_ASSERT(found.front().value == value);
  }));
}

TEST(Settings, KeepsNoSecret) {
  Environment environment;
  environment.set("HF_TOKEN", "secret");
  environment.set("CXX", "g++");
  const Environment kept = observe_settings(environment).variables;
  EXPECT_EQ(kept.get("CXX"), "g++");
  EXPECT_EQ(kept.get("HF_TOKEN"), std::nullopt);
}

}  // namespace
}  // namespace underpin
