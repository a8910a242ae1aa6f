#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "system/files.h"
#include "system/mapped_file.h"

namespace underpin {

/// One version of a distribution's package.
struct PackageBuild {
  std::string name;
  std::string version = {};  ///< empty if the lists do not tell
  /// False if the package manager takes another version unless it is told this one.
  bool is_default = true;

  bool operator==(const PackageBuild&) const = default;
};

struct PackagedFile {
  fs::path folder;  ///< in which the file has the name that was asked for; no leading slash
  PackageBuild package;

  bool operator==(const PackagedFile&) const = default;
};

/// Which of a distribution's packages has a header, library, program, module of Python or Perl,
/// or a file for pkg-config, CMake or aclocal.
///
/// It is one text file, cut down from the distribution's lists and searched by bisection. The first
/// line is "underpin-file-index VERSION STAMP". Every other is NAME, FOLDER, PACKAGE and its
/// VERSION, with tabs between them, in byte order. A module's NAME is "import MODULE", and a
/// VERSION that is not the default starts with "=". An index of another version is built again.
class FileIndex {
 public:
  class Builder {
   public:
    /// `path` has no leading slash. Most files are of no interest, and are left out.
    void add(std::string_view path, const PackageBuild& package);

    /// Whether add() would keep such a file.
    static bool wants(std::string_view path);

    FileIndex write(const fs::path& file, std::string_view stamp) &&;

   private:
    Strings records_;
  };

  /// Nothing if the file is absent or of another version.
  static std::optional<FileIndex> open(const fs::path& file);

  /// What was given to write(), to tell whether the index is out of date.
  std::string_view stamp() const { return stamp_; }

  /// The files whose path ends in `name`, which may have slashes.
  std::vector<PackagedFile> find(const fs::path& name) const;

  /// Only the first two parts of a dotted name count.
  std::vector<PackagedFile> find_module(std::string_view module) const;

  /// The names that begin with `start`.
  Strings names_starting(std::string_view start) const;

 private:
  explicit FileIndex(MappedFile file) : file_(std::move(file)) {}

  std::vector<std::string_view> records_starting(std::string_view start) const;

  MappedFile file_;
  std::string_view stamp_;
  std::string_view records_;
};

}  // namespace underpin
