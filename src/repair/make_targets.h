#pragma once

#include "diagnose/diagnose.h"

namespace underpin {

/// Whether the file's date lies within the run.
bool was_written_in(const Relayed& run, const fs::path& file);

/// Whether the run has created it, as far as its file system tells.
bool was_created_in(const Relayed& run, const fs::path& file);

/// The files and folders that make names as failed, and that their recipes had begun to write.
Paths find_failed_targets(const DiagnosedRun& run);

}  // namespace underpin
