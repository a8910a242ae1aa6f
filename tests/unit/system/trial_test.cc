#include "system/trial.h"

#include <gtest/gtest.h>

#include "system/parallel.h"

namespace underpin {
namespace {

// With its output closed, only SIGCHLD tells that a child has ended. A thread that missed it would
// sleep until the limit.
TEST(Trial, WakesEachThreadWhoseChildEnds) {
  const auto run = [](std::size_t index) {
    const Trial trial =
        run_trial({{"/bin/sh", "-c", format("echo {}; exec >&- 2>&-; sleep 0.01; exit 3", index)},
                   Environment::of_this_process()},
                  std::chrono::hours(1));
    EXPECT_EQ(trial.output, format("{}\n", index));
    EXPECT_EQ(trial.ending.status(), 3);
  };
  in_parallel(100, run, 4);

  struct sigaction afterwards{};
  sigaction(SIGTERM, nullptr, &afterwards);
  EXPECT_EQ(afterwards.sa_handler, SIG_DFL);
}

}  // namespace
}  // namespace underpin
