#pragma once

#include "cli/command.h"
#include "machine/prober.h"

namespace underpin {

/// The --timeout of the commands that run probes.
class ProbeLimit {
 public:
  explicit ProbeLimit(int seconds) : seconds_(seconds) {}

  Option option() {
    return {"--timeout", format("The time limit for each probe; the default is {}", seconds_),
            &seconds_, "SECONDS"};
  }

  Prober prober(const Environment& environment) const {
    constexpr int day = 86400;
    if (seconds_ < 1 || seconds_ > day) {
      throw Error(format("--timeout takes 1 to {} seconds", day));
    }
    return {environment, std::chrono::seconds(seconds_)};
  }

 private:
  int seconds_;
};

}  // namespace underpin
