#pragma once

#include "audit/variables.h"

namespace underpin {

/// A change to a file. An empty place is an insertion.
struct Edit {
  Place place;
  std::string text;

  bool operator==(const Edit&) const = default;
};

/// One origin of a third-party source. A command gives one for each branch and each mirror.
struct Pin {
  enum class Kind { archive, file, git, submodule };

  std::string name;
  Place declared;
  Guard guard = {};
  std::size_t order = 0;  ///< in which CMake first comes to the pins
  Kind kind = Kind::archive;
  Word url = {};
  bool has_other_urls = false;  ///< which are tried if this one fails
  bool skips_certificate_check = false;
  std::string version = {};  ///< as declared, apart from the address
  Word revision = {};

  std::string algorithm = {};  ///< as CMake names it: "SHA256"
  Word hash = {};              ///< its place has the digits alone
  /// From the hash's keyword to its digits, or the empty place where a hash can go.
  Place hash_clause = {};
  /// The keyword that takes ALGORITHM=digits in this command; empty if it has none.
  std::string hash_keyword = {};

  std::string bootstrap = {};   ///< the command that generates a configure script
  Place bootstrap_clause = {};  ///< exact only if it can be removed as a whole
  bool runs_configure = false;

  /// What corrects it. They are made all or none.
  std::vector<Edit> edits = {};

  bool is_repository() const { return kind == Kind::git || kind == Kind::submodule; }
};

using Pins = std::vector<Pin>;

}  // namespace underpin
