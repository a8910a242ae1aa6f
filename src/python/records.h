#pragma once

#include <map>

#include "python/metadata.h"
#include "system/files.h"

namespace underpin {

/// A Python source, an extension module or a shared library that a package says it has installed.
struct ListedFile {
  std::string path;  ///< relative to the record's base
  /// Nothing if it is not recorded, or if the installer has changed the file since.
  std::optional<std::uint64_t> size = {};

  bool is_binary() const { return !path.ends_with(".py"); }
};

/// What an installer has noted of one package: a .dist-info or .egg-info folder, or a file of
/// conda-meta. Most of conda's Python packages have both.
struct PackageRecord {
  /// `other` is the system's package manager, or a tool that keeps no list of files.
  enum class Installer { pip, uv, conda, other };

  /// The archive that a file of conda-meta describes.
  struct CondaArchive {
    std::string build;

    std::string url;
    std::string sha256;
    std::uint64_t size = 0;
    Strings depends = {};
    /// The size of the RECORD in each of its .dist-info folders, by the folder's name.
    std::map<std::string, std::uint64_t> info_folders = {};
  };

  std::string name;
  std::string version;
  fs::path base;  ///< its folder of packages; for conda-meta the environment
  fs::path path;  ///< of the record itself
  Installer installer = Installer::other;
  std::vector<ListedFile> files = {};
  Strings modules = {};  ///< at the top level
  std::vector<Requirement> requirements = {};
  /// It came from a folder, a file or a URL, so a package of its name in an index may be another.
  bool is_direct = false;
  /// Its wheel has the tag of a build from source, as a few published ones have too.
  bool may_be_built_here = false;
  std::optional<CondaArchive> archive = {};

  /// "torch 2.5.1".
  std::string title() const { return name + ' ' + version; }

  bool is_called(std::string_view other) const {
    return normal_project_name(name) == normal_project_name(other);
  }

  Paths binaries() const;

  /// Whether this file of conda-meta lists the .dist-info folder of `package`, as it is now.
  bool has_installed(const PackageRecord& package) const;

  /// Nothing if it has no name or version.
  static std::optional<PackageRecord> of_info_folder(const fs::path& folder);
  static std::optional<PackageRecord> of_conda_meta(const fs::path& file);
};

using PackageRecords = std::vector<PackageRecord>;

/// All the lines of a RECORD file.
std::vector<ListedFile> parse_whole_file_record(std::string_view text);

/// The code among the lines of a RECORD file.
std::vector<ListedFile> parse_file_record(std::string_view text);

}  // namespace underpin
