#pragma once

#include "machine/start_up_files.h"

namespace underpin {

/// A variable that no tool reads, and whose name is nearly that of one which they do.
struct StrayVariable {
  std::string written;
  std::string meant;
  std::string value;  ///< what `meant` lacks; empty if only a start-up file has the variable
  std::optional<Assignment> place;
};

/// An entry of a search path that cannot do what its author meant.
struct FlawedEntry {
  enum class Flaw {
    lost_dollar,
    unexpanded,
    carriage_return,
    file,
    stubs,
    empty,
    absent,
    no_program,
    no_toolkit,
    no_python,
    not_exported
  };

  std::string variable;
  std::string entry;
  Flaw flaw = Flaw::absent;
  std::optional<Assignment> place;
  bool is_in_effect = true;  ///< otherwise it waits in a start-up file for the next shell
};

/// A line of pam_limits' configuration that is no comment.
struct LimitLine {
  Assignment place;
  Strings fields;
};

std::vector<LimitLine> parse_limits(std::string_view text, const fs::path& file);

/// What the user and the administrator have written down for every shell.
struct Settings {
  /// Only variables that bear on builds and loads, so that it holds no secret.
  Environment variables;
  std::vector<StrayVariable> strays;
  std::vector<FlawedEntry> flawed_entries;
  std::vector<LimitLine> limit_lines;
};

Settings observe_settings(const Environment& environment);

}  // namespace underpin
