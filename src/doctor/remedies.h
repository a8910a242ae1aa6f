#pragma once

#include "machine/host.h"
#include "machine/start_up_files.h"
#include "model/finding.h"

namespace underpin {

// Remedies that change this shell alone. Each has a command, and the same change as an action.

using Assignments = std::vector<std::pair<std::string, std::string>>;

Remedy set_variables(std::string summary, const Assignments& assignments);
Remedy add_flag_to(std::string summary, const std::string& variable, const std::string& flag);
Remedy put_first_on(std::string summary, const std::string& variable, const fs::path& folder);
Remedy put_last_on(std::string summary, const std::string& variable, const Paths& folders);

/// Takes an entry out of a search path, whose present value is in `variables`.
Remedy take_off(std::string summary, const std::string& variable, const fs::path& unwanted,
                const Environment& variables, const std::optional<fs::path>& replacement = {});

Remedy raise_open_files(std::uint64_t wanted, std::optional<std::uint64_t> hard_limit);

/// "file:line".
std::string place_text(const Assignment& place);

/// The distribution's package for a name of knowledge/distributions.toml; empty if none is known.
std::string known_package(const std::string& name, const Host& host);

/// Empty without packages or a package manager.
std::string install_command(const Strings& packages, const Host& host);

}  // namespace underpin
