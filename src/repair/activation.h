#pragma once

#include <string>
#include <vector>

#include "repair/layer.h"
#include "system/environment.h"

namespace underpin {

/// A change to a variable, with its value worked out for this machine.
struct VariableChange {
  std::string variable;
  Exposure::Mode mode;
  std::string value;
  fs::path path = {};  ///< the one in the value, if there is one
};

/// What layers do to a command's environment.
struct Changes {
  std::vector<VariableChange> variables;
  std::vector<Resource> raised_limits;
  fs::path overlay;  ///< the prefix to show at /usr, if any
};

/// False once the layer's packages have gone from the cache, or if they were never there because
/// the repairs file comes from another machine.
bool is_available(const Layer& layer, const Environment& environment);

/// Where the layer's packages are.
fs::path prefix_of(const Layer& layer, const fs::path& project_root,
                   const Environment& environment);

/// Lays the project's prefix out for `layers`. While a fix tries more packages there, they stay.
void ready_prefix(const Layers& layers, const fs::path& project_root,
                  const Environment& environment);

/// What `keep` has stored for a project. Unlike the cache, nobody may delete it at will.
fs::path kept_folder_of(const fs::path& project_root, const Environment& environment);

/// With this, a Store is the one in that folder.
Environment with_kept_store(Environment environment, const fs::path& project_root);

/// Where the store in that folder has what the cache has at `path`.
fs::path kept_twin_of(const fs::path& path, const fs::path& project_root,
                      const Environment& environment);

enum class StoredIn { cache, kept_folder };

/// Makes the views and launchers that the layers need, if the store lacks them.
Changes changes_of(const Layers& layers, const fs::path& project_root,
                   const Environment& environment, StoredIn stored_in = StoredIn::cache);

Environment with_changes(Environment environment, const Changes& changes);

/// Takes out the paths that an earlier `eval "$(underpin env)"` has added.
Environment without_changes(Environment environment, const Changes& changes);

/// Takes out every path that leads into the store, or into the project's kept folder.
Environment without_stored_paths(Environment environment, const fs::path& project_root);

inline Environment with_layers(const Environment& environment, const Layers& layers,
                               const fs::path& project_root) {
  return with_changes(environment, changes_of(layers, project_root, environment));
}

}  // namespace underpin
