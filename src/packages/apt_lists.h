#pragma once

#include <functional>
#include <set>

#include "packages/file_index.h"
#include "system/archive.h"

namespace underpin {

/// Tells which build of a package a Contents file describes, which the file itself does not.
using BuildOf = std::function<PackageBuild(std::string_view package)>;

void read_apt_contents(ByteSource contents, const BuildOf& build_of, FileIndex::Builder& index);

/// The names in some of apt's lists of packages.
std::set<std::string> packages_listed_in(const Paths& lists);

/// Reads each Contents file in apt's `lists` folder, with the versions of the same release.
/// `candidates` is the output of `apt-cache dumpavail`: the versions that apt takes unasked.
void read_apt_lists(const fs::path& lists, std::string_view candidates, FileIndex::Builder& index);

}  // namespace underpin
