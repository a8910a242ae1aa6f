#pragma once

#include "base/json.h"
#include "machine/machine.h"
#include "model/finding.h"
#include "report/console.h"

namespace underpin {

/// A label in a column of its own, and its text; nothing for no text.
void print_row(const Console& console, std::string_view label, const std::string& text);

/// One screen.
void print_machine(const Console& console, const Machine& machine);

/// The findings, and then a line that counts them or says `healthy`.
void print_checkup(const Console& console, const Findings& findings, std::string_view healthy);

Json machine_json(const Machine& machine);
Json gpu_json(const GpuDevice& gpu);

}  // namespace underpin
