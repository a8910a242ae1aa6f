#pragma once

#include <string_view>

/// The files of the top-level probes/ folder, which the build embeds.
namespace underpin::probes {

std::string_view cuda_program();       ///< cuda.cc, compiled
std::string_view watcher_library();    ///< watcher/, compiled
std::string_view variables_library();  ///< variables.cc, compiled
std::string_view mpi_source();
std::string_view nvcc_source();
std::string_view frameworks_script();
std::string_view modules_script();
std::string_view sitecustomize_script();

}  // namespace underpin::probes
