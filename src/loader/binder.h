#pragma once

#include <optional>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

#include "loader/process.h"

namespace underpin {

/// The second half of loading: checks symbol versions and looks every import up. Threads may share
/// it.
class Binder {
 public:
  /// Binds the objects from `first_new` on, which see the global scope and then `local_scope`.
  /// What is missing becomes a Problem of the process.
  void bind(Process& process, ObjectId first_new, const std::vector<ObjectId>& local_scope);

 private:
  using Files = std::vector<const ElfFile*>;

  /// What a file's imports came to in one scope. In any other scope that has all its providers,
  /// only the undefined ones need a look, which spares most of the work on a folder of targets.
  struct Binding {
    Files providers;  ///< sorted
    std::vector<Import> undefined;
  };

  static Binding bind_imports(const ElfFile& importer, const std::vector<Import>& imports,
                              const Files& scope);
  void bind_object(Process& process, ObjectId id, const Files& scope, const Files& sorted_scope);
  std::optional<std::vector<Import>> recall_undefined(const ElfFile& library,
                                                      const Files& sorted_scope);

  std::shared_mutex lock_;
  std::unordered_map<const ElfFile*, Binding> bindings_;  ///< of libraries
};

}  // namespace underpin
