#pragma once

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

}  // namespace underpin
