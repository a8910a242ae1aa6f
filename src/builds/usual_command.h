#pragma once

#include <optional>
#include <string>

#include "system/files.h"

namespace underpin {

struct UsualCommand {
  std::string sign;     ///< the file that shows the build system
  std::string command;  ///< for a shell; it builds, and installs nothing
};

/// How a project like the one in `folder` is usually built. Nothing if it is no source tree.
std::optional<UsualCommand> usual_command_in(const fs::path& folder, std::size_t jobs);

}  // namespace underpin
