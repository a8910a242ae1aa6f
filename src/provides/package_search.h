#pragma once

#include <map>
#include <memory>

#include "packages/package.h"
#include "packages/sources.h"
#include "provides/meaning.h"

namespace underpin {

/// Asks each source of packages, and falls back on built-in facts where one cannot be asked.
class PackageSearch {
 public:
  PackageSearch(Environment environment, Freshness freshness, Progress progress);

  /// Unsorted, and with those that only share the name.
  Listings packages_for(const Meaning& meaning);

  /// What could not be asked, and which packages were ruled out.
  const Strings& notes() const { return notes_; }

 private:
  /// Nothing if the source cannot be asked.
  std::optional<Listings> ask(Origin origin, const Need& need);
  Listings from_distribution(const Need& need);
  Listings from_conda_forge(const Need& need);
  void keep_those_with_tag(Listings& listings, const Meaning& meaning);

  Environment environment_;
  Freshness freshness_;

  PackageSources sources_;
  std::vector<Origin> silent_;  ///< those that could not be asked
  Strings notes_;
};

}  // namespace underpin
