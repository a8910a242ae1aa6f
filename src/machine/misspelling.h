#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "system/environment.h"

namespace underpin {

/// A variable that is set, and whose name is nearly that of one which tools read.
struct Misspelling {
  std::string written;
  std::string meant;
  Paths folders;  ///< its value
};

/// Whether `written` looks like a slip for `meant`: another case, a letter or two wrong, or a word
/// cut short or left out. The name of another well-known variable is no slip.
bool is_misspelling_of(std::string_view written, std::string_view meant);

/// The folders of a search path as its author meant them, though no tool reads it so: a `~` or
/// `$HOME` that quotes kept from the shell is expanded, the carriage return of a script saved on
/// Windows is dropped, and a library stands for its folder.
Paths folders_meant_by(const Environment& environment, std::string_view variable);

/// An entry of a search path that just misses a folder.
struct NearMiss {
  enum class Kind { unexpanded_home, carriage_return, file_inside, folder_above };

  Kind kind;
  fs::path entry;
};

std::optional<NearMiss> find_near_miss(const Environment& environment, std::string_view variable,
                                       const fs::path& folder);

std::vector<Misspelling> find_misspellings(const Environment& environment, std::string_view meant);

}  // namespace underpin
