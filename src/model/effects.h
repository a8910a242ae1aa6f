#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "base/text.h"
#include "system/environment.h"

namespace underpin {

/// One change to one variable.
struct Exposure {
  /// The first three are for colon-separated lists, and `add_word` for those of a shell's words.
  enum class Mode { append, prepend, remove, add_word, set, unset };
  /// What `path` is relative to, so that a layer still holds when the project or the cache moves.
  enum class Base { none, machine, project, packages };

  std::string variable;
  Mode mode = Mode::append;
  Base base = Base::machine;
  fs::path path = {};
  /// Unless it is empty, the variable names a view of `path` that has these entries alone.
  Strings only = {};
  /// Unless it is empty, what each of those entries is called in the view.
  Strings as = {};
  /// The value, or what stands in it before the path.
  std::string text = {};

  static Exposure setting(std::string variable, std::string value) {
    return {std::move(variable), Mode::set, Base::none, {}, {}, {}, std::move(value)};
  }

  static Exposure unsetting(std::string variable) {
    return {std::move(variable), Mode::unset, Base::none};
  }

  bool operator==(const Exposure&) const = default;
};

/// Lists folders whose libraries each link takes in place of any other of the same name. No tool
/// has such a variable, so a launcher for the linker reads it.
inline constexpr const char* link_first_variable = "UNDERPIN_LINK_FIRST";

/// Clang takes one list of flags for all languages, so it counts as one.
enum class Compiler { c, cxx, fortran, clang };

/// All that a repair does, besides unpacking packages. docs/formats.md describes each part.
struct Effects {
  std::vector<Exposure> exposures = {};
  std::vector<Resource> raised_limits = {};

  /// Added to each run of `compilers`, after the build's own.
  Strings flags = {};
  std::vector<Compiler> compilers = {};
  /// How many jobs make, ninja and CMake may start; 0 for as many as they are told.
  std::size_t jobs = 0;

  /// Shell patterns for what the CMake cache in `build_folder` must work out again.
  Strings forgotten = {};
  fs::path build_folder = {};
  /// Shell patterns for the names of the project's files that the build must make again.
  Strings stale = {};

  /// The layer's packages join those of the project's other layers, in its one prefix.
  bool extends_prefix = false;
  /// The command sees that prefix at /usr too.
  bool overlays_usr = false;

  /// The layer's packages are for `python`, and lie over its folder of packages `site`.
  fs::path python = {};
  fs::path site = {};

  bool operator==(const Effects&) const = default;
};

inline constexpr auto exposure_modes =
    make_names<Exposure::Mode>({{Exposure::Mode::append, "append"},
                                {Exposure::Mode::prepend, "prepend"},
                                {Exposure::Mode::remove, "remove"},
                                {Exposure::Mode::add_word, "add-word"},
                                {Exposure::Mode::set, "set"},
                                {Exposure::Mode::unset, "unset"}});

inline constexpr auto exposure_bases =
    make_names<Exposure::Base>({{Exposure::Base::none, "none"},
                                {Exposure::Base::machine, "machine"},
                                {Exposure::Base::project, "project"},
                                {Exposure::Base::packages, "packages"}});

inline constexpr auto compiler_names = make_names<Compiler>({{Compiler::c, "c"},
                                                             {Compiler::cxx, "c++"},
                                                             {Compiler::fortran, "fortran"},
                                                             {Compiler::clang, "clang"}});

inline constexpr auto resource_names =
    make_names<Resource>({{Resource::open_files, "open-files"},
                          {Resource::locked_memory, "locked-memory"},
                          {Resource::address_space, "address-space"}});

}  // namespace underpin
