#include "machine/mpi_abi.h"

#include "knowledge/mpi.h"

namespace underpin {
namespace {

/// A needed soname that only one ABI uses.
MpiAbi abi_by_sonames(const ElfFile& file) {
  for (const std::string& soname : file.needed()) {
    if (const auto meanings = mpi_meanings(soname); meanings.size() == 1) {
      return {meanings.front().abi, format("it needs {}", soname)};
    }
  }
  return {};
}

}  // namespace

MpiAbi mpi_abi_wanted_by(const ElfFile& importer) {
  std::string standard_symbol;
  for (const Import& import : importer.imports()) {
    if (import.name.starts_with("ompi_")) {
      return {std::string(open_mpi_abi), format("it imports {}", import.name)};
    }
    const bool is_standard = import.name.starts_with("MPI_") || import.name.starts_with("PMPI_");
    if (is_standard && (standard_symbol.empty() || import.name == "MPI_Init")) {
      standard_symbol = import.name;
    }
  }
  if (MpiAbi abi = abi_by_sonames(importer); !abi.name.empty() || standard_symbol.empty()) {
    return abi;
  }
  return {std::string(mpich_abi), format("it imports {} and no ompi_* symbol", standard_symbol)};
}

std::string mpi_abi_of(const ElfFile& library) {
  if (library.defines("ompi_mpi_comm_world")) {
    return std::string(open_mpi_abi);
  }
  return library.defines("MPI_Init") ? std::string(mpich_abi) : abi_by_sonames(library).name;
}

}  // namespace underpin
