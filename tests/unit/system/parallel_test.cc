#include "system/parallel.h"

#include <gmock/gmock.h>

#include <latch>
#include <numeric>
#include <stdexcept>

namespace underpin {
namespace {

TEST(Parallel, KeepsTheOrderOfTheItems) {
  std::vector<int> numbers(10'000);
  std::iota(numbers.begin(), numbers.end(), 0);
  const std::vector<int> doubled = map_in_parallel(numbers, [](int number) { return 2 * number; });
  ASSERT_EQ(doubled.size(), numbers.size());
  for (const int number : numbers) {
    ASSERT_EQ(doubled[static_cast<std::size_t>(number)], 2 * number);
  }
}

TEST(Parallel, ThrowsWhatAPlainLoopWouldThrow) {
  std::latch second_has_begun(1);
  const auto work = [&](std::size_t index) {
    if (index == 0) {
      second_has_begun.wait();
    } else {
      second_has_begun.count_down();
    }
    throw std::runtime_error(std::to_string(index));
  };
  EXPECT_THAT([&] { in_parallel(100, work, 2); },
              testing::ThrowsMessage<std::runtime_error>(testing::StrEq("0")));
}

}  // namespace
}  // namespace underpin
