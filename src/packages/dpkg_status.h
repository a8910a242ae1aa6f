#pragma once

#include <set>
#include <string>
#include <string_view>

namespace underpin {

/// apt will plan nothing on a machine with a broken package, or else repairs that one as well.
/// underpin changes no installed package, so it shows apt a machine on which all are in order.

/// Whether dpkg's status file has a package whose installation was not finished.
bool has_unfinished_package(std::string_view status);

/// The status file with only the installed packages, less the unwanted. They are on no hold, and
/// neither depend on nor conflict with anything.
std::string status_in_order(std::string_view status, const std::set<std::string>& unwanted);

}  // namespace underpin
