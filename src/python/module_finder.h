#pragma once

#include <map>
#include <optional>
#include <string>

#include "elf/architecture.h"
#include "python/extension_name.h"
#include "system/root.h"

namespace underpin {

/// Where a module lives.
struct ModuleFile {
  enum class Kind { source, bytecode, extension, namespace_package };

  Kind kind = Kind::source;
  fs::path file;       ///< empty for a namespace package
  Paths folders = {};  ///< where a package's submodules are; none for a plain module

  /// A plain module, of the kind that the end of its name tells.
  static ModuleFile at(const fs::path& file);
};

/// Python's PathFinder, for one interpreter.
class ModuleFinder {
 public:
  ModuleFinder(const Root& root, PythonAbi abi, Architecture architecture)
      : root_(root), abi_(abi), architecture_(architecture) {}

  /// `name` has no dots. In each folder, a package comes before an extension module and that
  /// before source. Folders without __init__ count only if nothing else is found anywhere.
  std::optional<ModuleFile> find(const std::string& name, const Paths& folders);

  /// The same in `folder` and in the folders directly below it.
  std::optional<ModuleFile> find_below(const std::string& name, const fs::path& folder);

  /// An extension module called `name` that is meant for another Python or another CPU.
  std::optional<fs::path> find_misfit(const std::string& name, const Paths& folders);

  /// Whether there is a file such as NAME.openmpi.so, among which a package's own finder chooses.
  bool has_variants(const std::string& name, const Paths& folders);

 private:
  std::optional<ModuleFile> find_file(const std::string& name, const fs::path& folder);
  Strings names_starting(const std::string& start, const fs::path& folder);
  bool fits(const ExtensionName& name) const;

  const Root& root_;
  PythonAbi abi_;
  Architecture architecture_;
  std::map<std::string, Strings> listings_;
};

}  // namespace underpin
