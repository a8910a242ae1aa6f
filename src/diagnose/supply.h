#pragma once

#include "diagnose/failure.h"
#include "machine/copies.h"
#include "machine/misspelling.h"
#include "model/finding.h"
#include "model/need.h"

namespace underpin {

/// Adds to `finding` how to get a file that the machine has confirmed to be off the search path:
/// a misspelt variable that names it, the copies that are here and why each does or does not fit,
/// and failing those a package.
void add_ways_to_supply(Finding& finding, const Need& need, const Failure& failure);

/// Says so if one of `searched` has the file, and otherwise adds the ways to supply it.
void supply_unless_present(Finding& finding, const Need& need, Paths searched,
                           const std::string& advice_if_present, const Failure& failure);

/// The repair that shows a copy under another name, to the loader or the linker as `need` says.
Remedy use_copy_as(const Copy& copy, const std::string& name, const Need& need,
                   const Failure& failure);

/// The user's variables, with those that the command itself assigns.
Environment variables_in_sight(const Failure& failure);

/// Says that the variable names the right folder, and where to correct its name.
void report_misspelling(Finding& finding, const Misspelling& slip, const Environment& environment);

}  // namespace underpin
