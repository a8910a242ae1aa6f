#pragma once

#include "machine/host.h"
#include "machine/start_up_files.h"
#include "supply/variable_changes.h"

namespace underpin {

Remedy raise_open_files(std::uint64_t wanted, std::optional<std::uint64_t> hard_limit);

/// "file:line".
std::string place_text(const Assignment& place);

/// The distribution's package for a name of knowledge/distributions.toml; empty if none is known.
std::string known_package(const std::string& name, const Host& host);

/// Empty without packages or a package manager.
std::string install_command(const Strings& packages, const Host& host);

}  // namespace underpin
