#pragma once

#include "diagnose/failure.h"
#include "machine/cuda_stack.h"
#include "model/finding.h"

namespace underpin {

/// The toolkit of CMake's cache, or else of CUDA_HOME, PATH or /usr/local/cuda, which is the order
/// of torch. Nothing if that place has no nvcc.
std::optional<Toolkit> toolkit_in_use(const Failure& failure);

/// The toolkits that are installed, newest first.
std::vector<Toolkit> installed_toolkits(const Failure& failure);

/// Whether it has the header, as a toolkit from conda may not.
bool has_header(const Toolkit& toolkit, const std::string& header);

/// Says so if the build ran the nvcc of a CUDA_HOME that has none, which no change of PATH mends.
bool blame_cuda_home(Finding& finding, const Clue& clue, const Failure& failure);

/// Leads make, CMake and setup.py to the toolkit, and hides no other program or library.
Remedy using_toolkit(const Toolkit& toolkit, const Failure& failure);

/// The same for conda-forge's newest toolkit from `oldest` to `newest`, with these other packages.
/// Nothing before CUDA 12, of which it has no nvcc.
std::optional<Remedy> fetching_toolkit(const std::string& oldest, const std::string& newest,
                                       const Strings& packages, const Failure& failure);

}  // namespace underpin
