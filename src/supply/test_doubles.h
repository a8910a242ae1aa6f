#pragma once

#include "model/need.h"
#include "supply/copies.h"

namespace underpin {

/// The folder whose name shows the copy to be a mock, a stub or a fixture of some tests, if one
/// does. Such a file has the right name and symbols, and gives wrong results.
///
/// A folder that the user works in, or that the file's importer lies in too, shows nothing.
std::optional<std::string> folder_of_test_double(const Copy& copy, const Need& need,
                                                 const Environment& environment);

}  // namespace underpin
