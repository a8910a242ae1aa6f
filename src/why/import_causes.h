#pragma once

#include "environments/checked_packages.h"
#include "python/importer.h"

namespace underpin {

/// Traces what an import meets back to the installed packages, which can be repaired. It also
/// knows the failures that no loader sees, such as an extension for another NumPy.
class ImportCauses {
 public:
  ImportCauses(std::shared_ptr<const CheckedPackages> packages, Environment environment)
      : packages_(std::move(packages)), environment_(std::move(environment)) {}

  /// Opens the libraries that the code of well-known packages opens by itself, in the process
  /// `before` or `after` the import. If one does not load, the import fails.
  void open_own_libraries(ImportResult& result, Process before, Process& after,
                          Loader& loader) const;

  /// The faults of the packages that the import uses. Each that makes it fail is an error, and
  /// the others are warnings. `process` is the one after the import.
  Findings of(const ImportResult& result, const Process& process) const;

  /// An error if `modules` import once nothing hides the environment's own library or package.
  std::optional<Finding> shadowing(const ImportFailure& failure, const Strings& modules) const;

  /// To a finding of a missing module or CUDA library, adds the package that has it.
  void offer_package(Finding& finding) const;

 private:
  std::optional<Finding> hidden_library(const ImportFailure& failure, const Strings& modules) const;
  std::optional<Finding> hidden_package(const ImportFailure& failure, const Strings& modules) const;
  const PackageRecord* owner_of_library(const std::string& file_name) const;

  std::shared_ptr<const CheckedPackages> packages_;
  const Inventory& inventory_ = packages_->inventory();
  Environment environment_;
};

}  // namespace underpin
