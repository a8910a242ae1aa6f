#pragma once

#include "supply/copies.h"

/// Thrust, cuRAND, cuDNN and NCCL have the same file names under every CUDA, and a copy for another
/// CUDA often builds and loads. So a need for one of them carries the release that it is for.

namespace underpin {

struct CudaUse {
  std::string major;
  std::string evidence;  ///< such as "also needs libcudart.so.12"
};

/// The CUDA that a program or library was built with, if it shows that.
std::optional<CudaUse> cuda_used_by(const fs::path& file);

/// Sets `cuda_major` and `toolkit_headers`: for a library from the files that need it, and
/// otherwise from the toolkit that the build uses. Any other need is returned as it is. No program
/// is run.
Need with_cuda_release(Need need, const Environment& environment);

/// The same for a library, from the first of `users` that shows its CUDA.
Need with_cuda_of_users(Need need, const Paths& users);

/// Where the build's toolkit keeps such files; none if it is no file of a toolkit.
Paths folders_in_toolkit(const Need& need);

/// Why the copy does not go with that CUDA, as the end of a sentence that starts with its path.
std::optional<std::string> objection_to_cuda_release(const Copy& copy, const Need& need);

}  // namespace underpin
