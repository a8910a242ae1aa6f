#pragma once

#include "audit/audit.h"
#include "base/json.h"
#include "report/console.h"

namespace underpin {

/// Unless `in_full`, notes and long runs of like warnings get one line for each cause.
void print_audit(const Console& console, const Audit& audit, bool in_full);

/// A line for each pin.
void print_pins(const Console& console, const Pins& pins);

/// As it is to a file or a pipe, and escaped to a terminal.
void print_diff(const Console& console, const std::string& diff);

Json pin_json(const Pin& pin);

}  // namespace underpin
