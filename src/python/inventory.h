#pragma once

#include "python/installation.h"
#include "python/records.h"

namespace underpin {

/// The packages that a Python of this machine sees, as their records describe them.
class Inventory {
 public:
  explicit Inventory(PythonInstallation python);

  const PythonInstallation& python() const { return python_; }

  /// The folder above the interpreter's bin/.
  fs::path prefix() const { return python_.program.parent_path().parent_path(); }

  /// The folder that an installer writes to.
  fs::path own_site() const;

  /// The folders of packages, and any other on the search path that has records.
  const Paths& sites() const { return sites_; }

  /// In the order of the search path. Those that one of the same name hides are left out.
  const PackageRecords& packages() const { return packages_; }
  const PackageRecords& hidden_packages() const { return hidden_; }

  /// None outside a conda environment.
  const PackageRecords& conda_packages() const { return conda_packages_; }

  bool has_pip() const;

  // These are null if there is none.

  const PackageRecord* find(std::string_view name) const;
  const PackageRecord* owner_of(const std::string& top_level_module) const;

  /// The record of conda that lists the modules of `package`, even if pip has replaced them.
  const PackageRecord* conda_record_of(const PackageRecord& package) const;

  /// What `package` requires here, with what the extras of those require in turn.
  std::vector<Requirement> requirements_of(const PackageRecord& package) const;

 private:
  void read_site(const fs::path& site);
  void read_conda_meta();

  PythonInstallation python_;
  Paths sites_;
  PackageRecords packages_;
  std::map<std::string, std::size_t> by_name_;
  PackageRecords hidden_;
  PackageRecords conda_packages_;
};

}  // namespace underpin
