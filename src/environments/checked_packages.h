#pragma once

#include <mutex>

#include "environments/faults.h"

namespace underpin {

/// The packages of one Python, and the damage to any of them. Both are slow to read, so several
/// questions and threads can share one of these.
class CheckedPackages {
 public:
  explicit CheckedPackages(PythonInstallation python) : inventory_(std::move(python)) {}

  const Inventory& inventory() const { return inventory_; }

  /// It is looked for on first use.
  const PackageFaults& damage() const {
    const std::scoped_lock held(lock_);
    return damage_ ? *damage_ : damage_.emplace(find_damage(inventory_, [](const PackageRecord&) {
      return true;
    }));
  }

 private:
  Inventory inventory_;
  mutable std::mutex lock_;
  mutable std::optional<PackageFaults> damage_;
};

}  // namespace underpin
