#pragma once

#include "audit/pin_findings.h"

namespace underpin {

/// Whether the hash is too weak to stand against a forged file.
inline bool is_weak_algorithm(std::string_view name) { return name == "MD5" || name == "SHA1"; }

/// All that can be said of each pin without a network.
void judge_pins(const Pins& pins, PinFindings& findings);

/// Reports the mirrors of a pin that give different versions. The variants must not be folded yet.
void compare_mirrors(const Pins& pins, PinFindings& findings);

}  // namespace underpin
