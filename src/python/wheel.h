#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

namespace underpin {

/// The projects that a wheel's METADATA requires without any extra, by their normal names.
Strings required_projects(std::string_view metadata);

/// In lower case and with underscores, as the name of a .dist-info folder starts.
std::string normal_project_name(std::string_view name);

}  // namespace underpin
