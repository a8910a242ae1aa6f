#pragma once

#include <string>

#include "elf/elf_file.h"

namespace underpin {

/// An MPI ABI, by the name that knowledge/mpi.toml gives it, and what shows it.
struct MpiAbi {
  std::string name;  ///< empty if nothing does
  std::string reason;
};

/// The ABI that a file was compiled for. Open MPI's handles are the addresses of ompi_* objects, so
/// they leave symbols in every file that uses them. MPICH's are plain numbers and leave none.
MpiAbi mpi_abi_wanted_by(const ElfFile& importer);

/// The ABI that an MPI library implements; empty if it does not show.
std::string mpi_abi_of(const ElfFile& library);

}  // namespace underpin
