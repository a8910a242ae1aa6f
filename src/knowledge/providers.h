#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "model/cause.h"
#include "model/need.h"

namespace underpin {

/// What is known about who supplies a file. knowledge/providers.toml explains the fields.
struct Provider {
  std::string conda;
  std::string apt;
  std::string advice;
  std::string hint;
  std::optional<Cause> cause;
  /// The releases of `conda` to try first, such as "=11.8"; empty for the newest.
  std::string conda_versions;
  /// A distribution's build does not run when it is moved.
  bool conda_only = false;

  /// Nothing that `fix` could put on a search path would be a sound repair.
  bool is_advice_only() const { return !advice.empty(); }
};

/// All fields are empty for a file of which nothing is known.
Provider provider_of(const Need& need);

/// The packages that knowledge/distributions.toml gives for a name. `manager` is apt or dnf.
Strings known_packages(const std::string& name, std::string_view manager);

/// For a CMake package that has no file of its own, because a Find module of CMake's looks for it:
/// the header or program that the module needs.
std::optional<Need> sought_by_find_module(const std::string& package);

/// A program that a distribution's package has under another name.
struct Alternative {
  std::string name;
  std::string file;  ///< a shell pattern
};

const std::vector<Alternative>& alternatives();

/// A variable that tells an unpacked program where its own files have gone.
struct Relocation {
  std::string path;  ///< a shell pattern, relative to the prefix
  std::string variable;
  bool is_list = false;
  std::string with;  ///< a file that the prefix must have too; may be empty
};

const std::vector<Relocation>& relocations();

}  // namespace underpin
