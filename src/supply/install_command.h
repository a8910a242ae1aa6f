#pragma once

#include <optional>
#include <string>

#include "model/finding.h"
#include "model/need.h"
#include "system/environment.h"

namespace underpin {

/// Remedies for this machine's package manager. No package name is guessed: it is a known one, or
/// the manager is asked for the file itself.

/// For a package of knowledge/distributions.toml.
std::optional<Remedy> install_known_package(const std::string& name,
                                            const Environment& environment);

std::optional<Remedy> install_package_with(const Need& need, const Environment& environment);

/// The command that lists the packages which have a file.
std::optional<Remedy> search_packages_for(const std::string& file, const Environment& environment);

/// For a compiler that is installed beside the default one.
std::optional<Remedy> install_gcc(const std::string& major, const Environment& environment);

}  // namespace underpin
