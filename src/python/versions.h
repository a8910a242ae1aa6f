#pragma once

#include <string_view>

namespace underpin {

/// Whether a Python package's version meets specifiers such as ">=1.2, !=1.4.*", by the rules of
/// PEP 440. What cannot be read counts as met, so that it raises no alarm.
bool meets_specifiers(std::string_view version, std::string_view specifiers);

/// "2.5.1" for "2.5.1+cpu".
inline std::string_view public_version(std::string_view version) {
  return version.substr(0, version.find('+'));
}

}  // namespace underpin
