#pragma once

#include "diagnose/failure.h"
#include "machine/driver.h"
#include "model/finding.h"

namespace underpin {

/// Says what state the driver is in, and corrects the cause where the same error has several.
void check_gpu_driver(Finding& finding, const Clue& clue, const Failure& failure);

/// For CUDA's errors 30 and 999 and their kin: lists the candidates, and tests those that it can.
void check_unknown_cuda_error(Finding& finding, const Clue& clue, const Failure& failure);

/// One thing that keeps CUDA from starting.
struct DriverTest {
  std::string candidate;
  bool holds = false;
  Cause cause = Cause::undetermined;
  Remedy remedy;
};

/// In the order in which CUDA would meet them.
std::vector<DriverTest> test_driver(const DriverState& driver, const Environment& environment);

}  // namespace underpin
