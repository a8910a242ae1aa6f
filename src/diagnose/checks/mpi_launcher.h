#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Compares the mpiexec on PATH with the libmpi that the command's programs load, and offers the
/// launcher that belongs to that library.
void check_mpi_launcher(Finding& finding, const Clue& clue, const Failure& failure);

/// Offers that launcher where PATH has none.
void offer_matching_launcher(Finding& finding, const Failure& failure);

/// A mismatch that the output does not show: under another MPI's launcher each rank runs alone,
/// and the program fails in words of its own.
std::optional<Finding> find_foreign_launcher(const Failure& failure);

}  // namespace underpin
