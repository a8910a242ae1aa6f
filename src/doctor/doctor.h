#pragma once

#include "machine/machine.h"
#include "model/finding.h"

namespace underpin {

/// All that is wrong with a machine, errors first. What is merely not installed is no fault.
Findings judge_machine(const Machine& machine);

// Its parts, each in a file of its own.

Findings judge_settings(const Machine& machine);
Findings judge_runtimes(const Machine& machine);
Findings judge_compilers(const Machine& machine);
Findings judge_cuda(const Machine& machine);
Findings judge_mpi(const MpiStack& mpi, const Settings& settings);
Findings judge_capacity(const Capacity& capacity);

/// With `is_needed`, that there is no GPU or no driver is an error too.
Findings judge_driver(const GpuStack& gpu, const Host& host, const Settings& settings,
                      bool is_needed);

/// With `is_needed`, a fault that keeps ROCm from an AMD GPU is always an error. Without any such
/// GPU there is no finding.
Findings judge_amd(const AmdGpus& amd, bool is_needed);

/// For an answer that is not `done`.
Finding explain_cuda_answer(const CudaAnswer& answer);

/// Nothing if the driver can run what this toolkit builds.
std::optional<Finding> judge_driver_age(const GpuStack& gpu, const std::string& toolkit_version);

}  // namespace underpin
