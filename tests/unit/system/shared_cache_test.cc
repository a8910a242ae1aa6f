#include "system/shared_cache.h"

#include <gmock/gmock.h>

#include <stdexcept>

#include "system/parallel.h"

namespace underpin {
namespace {

TEST(SharedCache, MakesEachValueOnce) {
  SharedCache<std::size_t, std::size_t> squares;
  std::atomic<int> made = 0;
  const auto ask = [&](std::size_t index) {
    const std::size_t key = index / 4 % 500;
    const auto square = [&] {
      ++made;
      return key * key;
    };
    EXPECT_EQ(squares.get(key, square), key * key);
  };
  in_parallel(10'000, ask, 4);
  EXPECT_EQ(made, 500);
}

TEST(SharedCache, KeepsNothingOfAFailure) {
  SharedCache<int, int> cache;
  EXPECT_THROW(cache.get(1, []() -> int { throw std::runtime_error("no"); }), std::runtime_error);
  EXPECT_EQ(cache.find(1), nullptr);
  EXPECT_EQ(cache.get(1, [] { return 2; }), 2);
  EXPECT_THAT(cache.find(1), testing::Pointee(2));
}

}  // namespace
}  // namespace underpin
