#pragma once

#include "base/json.h"
#include "report/console.h"
#include "why/why.h"

namespace underpin {

/// A line for the target and a tree of its libraries. Unless `all` is set, those that the system
/// supplies without trouble are only counted.
void print_verdict(const Console& console, const TargetVerdict& verdict, bool all);

Json verdict_json(const TargetVerdict& verdict);

}  // namespace underpin
