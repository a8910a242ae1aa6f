#pragma once

#include "base/format.h"

namespace underpin {

/// Moves this process into a user and a mount namespace of its own, where each folder of /usr also
/// has the files of `prefix`/usr. The machine's own files win, and the user keeps their id. False,
/// with errno set, if the kernel refuses.
bool enter_overlay(const fs::path& prefix);

/// Tries that in a child process. It fails in a default Docker container, where AppArmor or a
/// sysctl forbids user namespaces, before Linux 5.11, and where such a folder has a mount below it.
bool can_enter_overlay(const fs::path& prefix);

}  // namespace underpin
