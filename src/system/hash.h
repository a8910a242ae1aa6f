#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/format.h"

namespace underpin {

/// In lower-case hexadecimal.
std::string sha256(std::string_view bytes);

/// The same for an algorithm such as "MD5" or "SHA3_256"; nothing if there is no such one.
std::optional<std::string> digest(std::string_view algorithm, std::string_view bytes);

/// The name of what is stored under `description`. 96 bits are plenty, and conda packages leave a
/// prefix only 255 characters.
std::string short_hash(std::string_view description);

/// Such a name for a file's path, size and time.
std::string short_hash_of_file(const fs::path& file);

}  // namespace underpin
