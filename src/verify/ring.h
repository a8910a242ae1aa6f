#pragma once

#include "machine/mpi_stack.h"
#include "model/finding.h"

namespace underpin {

/// probes/mpi.c, built in a folder that lasts as long as this.
struct RingBuild {
  RingBuild(const MpiWrapper& mpicc, const Prober& users);

  fs::path program() const { return folder.path() / "ring"; }

  Prober prober;  ///< with the variables to run it under
  TemporaryFolder folder;
  Strings command;
  Trial trial;
};

/// The lines that it prints when all is well, sorted.
Strings right_rank_lines(int ranks);

/// Those that it did print, sorted.
Strings rank_lines(const std::string& output);

/// For a launcher that succeeded, though the lines are not the right ones.
Finding wrong_world_finding(const Strings& lines, const fs::path& launcher, int ranks);

}  // namespace underpin
