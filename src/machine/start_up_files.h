#pragma once

#include "system/environment.h"

namespace underpin {

/// A line of a shell script that sets a variable.
struct ShellAssignment {
  std::size_t line = 0;
  std::string name;
  std::string value;  ///< as written, with its quotes
};

/// Those of the forms NAME=VALUE and export NAME=VALUE.
std::vector<ShellAssignment> parse_assignments(std::string_view script);

struct Assignment {
  fs::path file;
  std::size_t line = 0;
};

inline constexpr std::size_t largest_start_up_file = 1'000'000;

/// The files that a new shell may read, the user's own first.
Paths start_up_files(const Environment& environment);

/// The scripts in the current folder, which the user may have sourced.
Paths local_scripts();

/// Those, and then the start-up files.
Paths scripts_in_sight(const Environment& environment);

/// Where a shell start-up file, or a script in the current folder, sets `variable`.
std::optional<Assignment> find_assignment(const Environment& environment,
                                          const std::string& variable);

}  // namespace underpin
