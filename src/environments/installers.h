#pragma once

#include "python/inventory.h"

namespace underpin {

/// Writes commands for the tool that manages some packages of an environment.
class InstallerCommands {
 public:
  enum class Tool { pip, uv, conda, pixi, pixi_from_index };

  /// For the tool that installed `package`.
  InstallerCommands(const Inventory& inventory, const PackageRecord& package);

  /// For conda's packages, or else for those of an index.
  InstallerCommands(const Inventory& inventory, bool is_condas);

  InstallerCommands(const Inventory& inventory, Tool tool) : inventory_(inventory), tool_(tool) {}

  Tool tool() const { return tool_; }

  /// `options` are pip's, and uv takes them too.
  std::string install(const Strings& requirements, const Strings& options = {}) const;

  /// For pip and uv. It asks no question.
  std::string uninstall(const Strings& names) const;

  /// Without any other package changing. `other` is removed first, unless it is null.
  std::string reinstall(const PackageRecord& package, const PackageRecord* other = nullptr) const;

  std::string rebuild(const PackageRecord& package) const;

 private:
  Strings start(const std::string& verb) const;

  const Inventory& inventory_;
  Tool tool_;
};

/// The name of the tool that changed a conda environment last.
std::string conda_tool_of(const fs::path& prefix);

/// The options that name the channel of an archive. None for the default channels.
Strings channel_options(const PackageRecord::CondaArchive& archive);

}  // namespace underpin
