#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "base/text.h"

namespace underpin {

enum class EntryKind : std::uint8_t { folder, symlink, other };

/// Visits the names in a folder, in no order, until `visit` returns false. Unlike
/// fs::directory_iterator it builds no paths, which cost more than reading the folder does.
void visit_entries(const fs::path& folder,
                   const std::function<bool(std::string_view name, EntryKind kind)>& visit);

}  // namespace underpin
