#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <variant>

#include "loader/companions.h"
#include "python/installation.h"
#include "python/module_finder.h"
#include "python/source.h"

namespace underpin {

struct ModuleMissing {
  Paths searched;
};

/// The module exists only as an extension for another Python or CPU.
struct ModuleMisfit {
  fs::path file;
};

/// The extension loads, and lacks the function that Python calls for a module of its name.
struct EntryMissing {
  fs::path file;
};

/// A package was found in `checkout`, which lacks a module that the copy in `installed` has.
struct PackageShadowed {
  fs::path checkout;
  fs::path installed;
};

/// A plain `file` in the working directory has the name of the package in `installed`.
struct NameTaken {
  fs::path file;
  fs::path installed;
};

/// The hook of an editable install runs a build, for which a file is `lacking`.
struct CannotRebuild {
  fs::path lacking;
};

struct ImportFailure {
  Strings chain;  ///< from the module that was asked for down to the one that fails
  std::variant<ModuleMissing, ModuleMisfit, EntryMissing, PackageShadowed, NameTaken, CannotRebuild,
               Opened>
      why;
  /// Code that ran before may have made the module importable in a way that no file shows.
  bool doubtful = false;
};

/// What one import statement leads to.
struct ImportResult {
  fs::path file;                     ///< of the module, if it has one
  std::vector<ObjectId> extensions;  ///< newly loaded, in order
  Strings companions;                ///< libraries that a package is taken to open by itself
  std::shared_ptr<const ImportFailure> failure;
  /// Failures that the import survives, or that lie in a branch that may not be taken.
  std::vector<std::shared_ptr<const ImportFailure>> tolerated;
  /// Libraries that lack a symbol, in packages whose code opens libraries by itself.
  std::vector<Opened> unbound;
  /// The modules that it surely asks for, and the names after `from` that may be modules.
  std::set<std::string> asked_for;
};

/// Follows imports through source files to extension modules, and loads those into one process in
/// the order in which Python would. The order matters: the first copy of a soname serves all.
class Importer {
 public:
  /// `process` is the started interpreter.
  Importer(Loader& loader, const PythonInstallation& python, Process process);

  /// As `python -c "import name"`, after the imports before it. An Error if it cannot be followed.
  ImportResult import(const std::string& name);

  const Process& process() const { return process_; }

 private:
  using Failure = std::shared_ptr<const ImportFailure>;

  struct Module {
    std::optional<ModuleFile> place;  ///< nothing if it is built in or missing
    Failure failure;
    Failure name_taken;  ///< it hides a package, whose submodules fail with this
  };

  Failure import_dotted(const std::string& name);
  Failure import_one(const std::string& name, const Paths& folders);
  Failure run_source(const std::string& name, const ModuleFile& place);
  Failure run_statements(std::span<const ImportStatement> statements, const std::string& package);
  Failure run_statement(const ImportStatement& statement, const std::string& package);
  Failure load_extension(const fs::path& file);
  void try_own_libraries(const std::string& package);
  Failure explain_absence(const std::string& name, const Paths& folders);
  std::optional<PackageShadowed> find_shadowed(const std::string& name);
  Failure find_name_taken(const std::string& name);
  Failure check_rebuild(const std::string& name) const;
  std::optional<ModuleFile> locate(const std::string& name, const Paths& folders);
  Paths path_extending_packages();
  std::optional<ModuleFile> find_bundled_extension(const std::string& name);
  bool is_vendored(const std::string& name);
  bool is_built_in(const std::string& name) const;
  bool may_be_made_by_code(const std::string& name) const;
  bool may_come_from_hook(const std::string& name) const;
  bool is_worth_a_warning(const ImportFailure& failure) const;
  bool needs_private_library(const Opened& opened);
  Strings libraries_that_packages_may_open();
  Failure fail(decltype(ImportFailure::why) why, bool doubtful = false) const;
  void tolerate(const Failure& failure);

  Loader& loader_;
  const PythonInstallation& python_;
  Process process_;
  ModuleFinder finder_;
  Paths search_path_;
  std::map<std::string, Module> modules_;
  Strings chain_;
  bool is_optional_ = false;  ///< an import in the chain is
  ImportResult result_;

  // Top-level packages, by what their code has been seen to do.
  std::set<std::string> altering_imports_;
  std::set<std::string> opening_libraries_;
  std::set<std::string> sharing_symbols_;
  std::set<std::string> with_extensions_;
  std::map<fs::path, Strings> libraries_by_folder_;
};

}  // namespace underpin
