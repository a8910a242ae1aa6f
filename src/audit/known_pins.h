#pragma once

#include "audit/pin.h"

namespace underpin {

/// An entry of knowledge/pins.toml, which explains the fields, as it applies to one pin.
struct KnownFault {
  std::string problem;
  bool breaks = false;
  bool is_snapshot = false;
  std::string replacement;
  std::string advice;
  std::string source;
  bool is_on_mirror = false;
};

std::optional<KnownFault> known_fault_of(const Pin& pin);

/// The digits of a release's hash; empty if they are not known.
std::string known_hash(const std::string& url, std::string_view algorithm);

}  // namespace underpin
