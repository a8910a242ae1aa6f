#pragma once

#include "loader/loader.h"
#include "machine/tools.h"

namespace underpin {

struct Toolkit {
  fs::path nvcc;
  fs::path prefix;
  std::string version;
  /// The major that its host_config.h accepts; empty if that does not tell.
  std::string newest_gcc;
  bool is_on_path = false;
};

/// cuDNN or NCCL. Either half may be absent, and its fields are then empty.
struct CudaLibrary {
  fs::path header;
  std::string header_version;
  fs::path library;  ///< the one that a program built here would load
  std::string library_version;
  bool is_on_search_path = false;

  bool is_installed() const { return !header.empty() || !library.empty(); }
};

struct CudaStack {
  /// First the one that a build would use: that of CUDACXX, PATH or CUDA_HOME.
  std::vector<Toolkit> toolkits;
  std::string home_version;  ///< of the toolkit that CUDA_HOME names
  CudaLibrary cudnn;
  CudaLibrary nccl;

  /// Otherwise the first toolkit may be a leftover that nothing uses.
  bool has_chosen_toolkit() const {
    return !home_version.empty() || (!toolkits.empty() && toolkits.front().is_on_path);
  }
};

/// One for each nvcc among `tools`, however many links and scripts lead to it.
std::vector<Toolkit> find_toolkits(const ToolCopies& tools, const Prober& prober);

CudaStack observe_cuda_stack(const ToolCopies& tools, Loader& loader, const Prober& prober);

/// Where a build looks for headers, and for what -l names, if it uses this toolkit.
Paths header_folders(const Environment& environment, const std::vector<Toolkit>& toolkits);
Paths link_folders(const Environment& environment, const std::vector<Toolkit>& toolkits);

/// The first file of that name in the folders; empty if there is none.
fs::path first_file_in(const Paths& folders, const std::string& name);

/// The newest GCC major that the toolkit of an nvcc accepts, from its host_config.h.
std::optional<std::string> newest_gcc_for(const fs::path& nvcc);

}  // namespace underpin
