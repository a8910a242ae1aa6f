#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/need.h"

namespace underpin {

inline constexpr std::string_view version_tag_kind = "version-tag";

/// One thing that a name may stand for.
struct Reading {
  /// For a version tag, the library that defines it; its name is empty if that is not known.
  Need need;
  std::string tag = {};

  std::string_view kind() const {
    return tag.empty() ? need_kinds.of(need.kind) : version_tag_kind;
  }
};

/// What `given` stands for, by its shape or else by `kind`, which may be empty. A plain word has
/// several readings. An Error for what can be no name, and for an unknown kind.
std::vector<Reading> readings_of(std::string_view given, std::string_view kind);

}  // namespace underpin
