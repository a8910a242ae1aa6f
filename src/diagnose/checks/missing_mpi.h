#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

bool is_mpi_wrapper(const std::string& program);

/// For a build that finds no MPI or no mpi.h: offers the one MPI that this machine has, or where it
/// has none, conda-forge's MPICH or the distribution's Open MPI. Among several, only the user can
/// choose.
void offer_mpi_for_building(Finding& finding, const Failure& failure);

}  // namespace underpin
