#pragma once

#include "builds/options.h"
#include "cmake/project.h"
#include "model/need.h"
#include "system/files.h"

namespace underpin {

/// A file that a project's build files ask for.
struct Declared {
  Need need;
  /// The configure step is sure to stop without it. False wherever that cannot be told from the
  /// text.
  bool is_required = false;
  std::string title = {};  ///< what the build files call it, if not by its file
};

using Declarations = std::vector<Declared>;

/// Each reads the text of the project in `folder`, and runs nothing.
Declarations declared_for_cmake(const fs::path& folder, const BuildOptions& options,
                                const CmakeCache& cache = {});
Declarations declared_for_meson(const fs::path& folder, const BuildOptions& options);
Declarations declared_for_configure(const fs::path& folder);
Declarations declared_for_python(const fs::path& folder);

/// For the build systems that these words of a command run.
Declarations declared_for_command(const Strings& words);

/// The modules in "glib-2.0 >= 2.40 gio-2.0", less those whose names are computed.
Needs pkg_config_modules(std::string_view list);

/// Empty if it is absent, or larger than any real one.
std::string read_build_file(const fs::path& file);

}  // namespace underpin
