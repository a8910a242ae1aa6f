#pragma once

#include <optional>
#include <string>

#include "model/need.h"
#include "packages/file_index.h"
#include "packages/package.h"

namespace underpin {

struct PackageMatch {
  PackageBuild package;
  fs::path folder;  ///< in which the file has the needed name, without the leading slash
  std::string file_name;
  Ground ground = Ground::name_only;
};

/// The distribution package that meets `need`, if there is evidence for one.
///
/// A file's name alone is no evidence: many packages have a private nccl.h or libz.so, and one has
/// put its parser.h into /usr/include. The file has to be in the package that the knowledge base
/// names, or where the failed build looked, or where tools look by default under a name that is the
/// package's own, or be a public file that the distribution keeps one folder further down.
std::optional<PackageMatch> best_package(const FileIndex& index, const Need& need);

/// Every package that has a file of the needed name, with or without evidence, best first.
std::vector<PackageMatch> rank_packages(const FileIndex& index, const Need& need);

Listing listing_of(const PackageMatch& match, Origin origin, std::string install_command);

/// What to say of the packages that only share the name; empty if there are none.
std::string remark_on_namesakes(const FileIndex& index, const Need& need);

/// Whether tools look in `folder`, given without the leading slash, for such a file.
bool is_default_folder(Need::Kind kind, const fs::path& folder);

/// Whether `name` is that of `header` with at most a version or a suffix after it, as glib-2.0 is
/// for glib.h.
bool is_named_after(std::string_view name, std::string_view header);

}  // namespace underpin
