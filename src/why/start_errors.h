#pragma once

#include <string>

#include "elf/architecture.h"
#include "model/finding.h"
#include "system/root.h"

namespace underpin {

// What stops a file before the loader runs.

Finding built_for_other_cpu(const std::string& path, const std::string& built_for,
                            const Architecture& wanted);

Finding lacks_execute_permission(const std::string& path);

/// The ELF program that the kernel ends up starting for a script, or why there is none.
std::variant<fs::path, Finding> follow_script(const fs::path& script,
                                              const Environment& environment, const Root& root);

}  // namespace underpin
