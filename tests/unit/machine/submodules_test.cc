#include "machine/submodules.h"

#include <gtest/gtest.h>

namespace underpin {
namespace {

TEST(Submodules, StayInsideTheCheckout) {
  EXPECT_EQ(submodule_paths("path = a b\r\n\tpath=\"c\"\n path = ../d\npath = /e\n# path = f\n"),
            (Paths{"a b", "c"}));
}

}  // namespace
}  // namespace underpin
