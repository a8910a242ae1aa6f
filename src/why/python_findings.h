#pragma once

#include <optional>

#include "python/importer.h"
#include "why/hosts.h"

namespace underpin {

/// `what` was built for Python `wanted`, such as "3.9 or newer", and is asked to work with another.
Finding built_for_other_python(const std::string& what, const std::string& wanted,
                               const PythonInstallation& python, const Root& root);

/// A finding if the extension module is meant for another Python or another CPU.
std::optional<Finding> check_extension_fit(const fs::path& path, const ElfFile& file,
                                           const PythonHost& python, const Root& root);

/// For an import that fails before any file is loaded, so not for Opened.
Finding explain_import_failure(const ImportFailure& failure, const PythonHost& python,
                               const Root& root);

}  // namespace underpin
