#pragma once

#include "repair/activation.h"

namespace underpin {

// Commands for a POSIX shell that make changes to whatever its variables then are.

std::string shell_command_for(const VariableChange& change);

/// `key` is a word that no other project's scripts have. The script first runs `deactivation_file`,
/// so that running it twice does no harm.
std::string activation_script(const Changes& changes, std::string_view key,
                              const fs::path& deactivation_file);

/// It does nothing unless the other has run. A limit stays raised.
std::string deactivation_script(const Changes& changes, std::string_view key);

}  // namespace underpin
