#pragma once

#include "repair/activation.h"

namespace underpin {

/// Repairs in the format of another tool.
struct ExportFile {
  std::string text = {};
  /// What the format cannot say. The text has a comment for each.
  Strings left_out = {};

  void add_line(std::string_view line) { text.append(line) += '\n'; }
  void leave_out(const std::string& what);
};

/// What a repair is for, without a path.
std::string repair_topic(const Layer& layer);

// These two are for this machine.

/// Commands for a POSIX shell that make the changes to whatever its variables then are.
ExportFile shell_export(const Layers& layers, const Changes& changes);

/// Paths in the user's home are worked out when the module is loaded.
ExportFile lmod_export(const Layers& layers, const Changes& changes,
                       const Environment& environment);

// These name packages, and no path of this machine.

ExportFile direnv_export();
ExportFile dockerfile_export(const Layers& layers);
ExportFile conda_export(const Layers& layers);
ExportFile requirements_export(const Layers& layers);

}  // namespace underpin
