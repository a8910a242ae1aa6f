#include "base/xml.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "base/error.h"
#include "base/text.h"

namespace underpin {
namespace {

Strings elements_in(std::string_view text, std::size_t piece_size) {
  Strings seen;
  XmlReader xml(
      "a.xml", [](const XmlReader::Element& /*start*/) {},
      [&](const XmlReader::Element& element) {
        seen.push_back(format("{} {} {}", element.name, element.attribute("k"), element.text));
      });
  for (std::size_t start = 0; start < text.size(); start += piece_size) {
    xml.feed(text.substr(start, piece_size));
  }
  xml.feed("");
  return seen;
}

TEST(Xml, PiecesOfAnySizeGiveTheSameElements) {
  EXPECT_TRUE(rc::check([] {
    RC_ASSERT(elements_in("<a>\n<!-- <b> --><b k='x&#43;'>1&amp;<![CDATA[<2>]]></b></a>",
                          *rc::gen::inRange<std::size_t>(1, 70)) == (Strings{"b x+ 1&<2>", "a  "}));
  }));
}

TEST(Xml, ACutOrTooDeepDocumentIsRefused) {
  EXPECT_THAT([] { elements_in("<a>\n<b>", 4); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("a.xml is not XML at line 2")));
  EXPECT_THAT([] { elements_in(join(Strings(100, "<a>"), ""), 50); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("nested too deeply")));
}

}  // namespace
}  // namespace underpin
