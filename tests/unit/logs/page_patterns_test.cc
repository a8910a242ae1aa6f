#include "logs/page_patterns.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace underpin {
namespace {

RC_GTEST_PROP(PagePatterns, RememberNothingThatIsWrongOfTheNextSighting, ()) {
  constexpr std::size_t size = 40'000;
  const auto any_offset = rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, size - 10));
  LogPage page{std::string(size, '.')};
  for (int count = *rc::gen::inRange(0, 30); count > 0; --count) {
    page.text.replace(*any_offset, 4, *rc::gen::element("open", "shut"));
  }
  const LazyPattern near(*rc::gen::element("open", "open.*shut", "open.*?shut"));
  const PageSurvey survey{{}, Trigrams(page.text)};
  PagePatterns patterns;
  patterns.turn_to(page, survey);
  for (std::size_t begin = 0; begin + 10 < size; begin += 397) {
    const Sighting sighting{.begin = begin, .end = begin + 10};
    const auto [from, to] = surroundings_of(sighting, page.text);
    RC_ASSERT(patterns.found_near(near, sighting) == near->find(page.text, from, to).has_value());
  }
}

TEST(PagePatterns, ReadTheGroupsOfEachPageInItsOwnLanguage) {
  const LazyPattern pattern(R"(lacks (?P<name__1>\w+)|fehlt (?P<name__2>\w+))");
  PagePatterns patterns;
  for (const std::string word : {"lacks", "fehlt"}) {
    LogPage page;
    for (int number = 100; number < 400; ++number) {
      page.text += format("{} {}\n", word, number);
    }
    const PageSurvey survey{{}, Trigrams(page.text)};
    patterns.turn_to(page, survey);
    for (std::size_t begin = 0; begin < page.text.size(); begin += 10) {
      ASSERT_EQ(patterns.own_groups({nullptr, &pattern, begin, begin + 9}).at("name"),
                page.text.substr(begin + 6, 3));
    }
  }
}

}  // namespace
}  // namespace underpin
