#pragma once

#include <string>
#include <vector>

#include "base/format.h"
#include "base/names.h"
#include "base/text.h"

namespace underpin {

/// A file that a command looked for and did not find. Diagnosis describes it, and both the search
/// of this machine and the search of packages try to meet it.
struct Need {
  enum class Kind {
    library,
    link_library,
    header,
    program,
    pkg_config,
    cmake_package,
    python_module,
    perl_module,
    m4_file
  };

  Kind kind = Kind::library;
  /// A soname, the NAME of -lNAME, a header as it is included, a program, or the name that is given
  /// to pkg-config, find_package or import. For Perl and m4 it is the file, such as XML/Parser.pm.
  std::string name;
  /// For a library or a header: the files that are known to need it. A library must satisfy them
  /// all.
  std::vector<fs::path> importers = {};
  /// For a library: the interpreter that opens the importers, if they are its modules.
  fs::path host = {};
  /// For a library: the other sonames that the importers lack.
  std::vector<std::string> companions = {};
  /// For an MPI library: the ABI that the importers were built against.
  std::string mpi_abi = {};
  /// For a library: the program is set-uid or the like, so no variable can lead it to a copy.
  bool ignores_variables = false;
  /// For a header: the include folders that the failed build named.
  std::vector<fs::path> include_folders = {};
  /// For a header: the NAME of each -lNAME that the failed build shows.
  Strings linked_libraries = {};
  /// For a library: a copy that does not fit is found first, so this one has to come before it.
  bool replaces = false;
  /// The conda-forge package that has it and the releases that would do, such as ">=3.28", if
  /// known.
  std::string conda_package = {};
  std::string conda_versions = {};
  /// Other packages to solve for with it, as conda writes them.
  Strings conda_companions = {};
  /// For a file that is built once for each CUDA: the major release that the program or build uses.
  std::string cuda_major = {};
  /// For a file that a CUDA toolkit comes with: the include folder of the build's toolkit.
  fs::path toolkit_headers = {};

  /// The paths, relative to a folder on the search path, of the files that would do, best first.
  std::vector<std::string> file_names() const {
    if (kind == Kind::link_library) {
      return {format("lib{}.so", name), format("lib{}.a", name)};
    }
    if (kind == Kind::pkg_config) {
      return {name + ".pc"};
    }
    if (kind == Kind::cmake_package) {
      return {name + "Config.cmake", lower_case(name) + "-config.cmake"};
    }
    if (kind == Kind::python_module) {
      return {replace_all(name, ".", "/")};  // which lacks its ending, unless it is a folder
    }
    return {name};
  }

  /// The variable that extends the search for such a file.
  std::string search_variable() const {
    switch (kind) {
      case Kind::library:
        return "LD_LIBRARY_PATH";
      case Kind::link_library:
        return "LIBRARY_PATH";
      case Kind::header:
        return "CPATH";
      case Kind::pkg_config:
        return "PKG_CONFIG_PATH";
      case Kind::cmake_package:
        return "CMAKE_PREFIX_PATH";  // it may name the very folder that has the file
      case Kind::python_module:
        return "PYTHONPATH";
      case Kind::perl_module:
        return "PERL5LIB";
      case Kind::m4_file:
        return "ACLOCAL_PATH";
      case Kind::program:
        break;
    }
    return "PATH";
  }

  /// The name as a sentence uses it.
  std::string label() const {
    if (kind == Kind::link_library) {
      return "-l" + name;
    }
    return kind == Kind::pkg_config || kind == Kind::cmake_package ? file_names().front() : name;
  }
};

using Needs = std::vector<Need>;

inline constexpr auto need_kinds = make_names<Need::Kind>({
    {Need::Kind::library, "library"},
    {Need::Kind::link_library, "link-library"},
    {Need::Kind::header, "header"},
    {Need::Kind::program, "program"},
    {Need::Kind::pkg_config, "pkg-config"},
    {Need::Kind::cmake_package, "cmake-package"},
    {Need::Kind::python_module, "python-module"},
    {Need::Kind::perl_module, "perl-module"},
    {Need::Kind::m4_file, "m4-file"},
});

}  // namespace underpin
