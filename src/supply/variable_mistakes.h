#pragma once

#include "machine/misspelling.h"
#include "model/finding.h"
#include "supply/copies.h"

namespace underpin {

// Mistakes in the user's variables that keep a file out of sight. Each function adds what it finds
// to the finding, with the place to correct.

/// Misspelt variables that name a folder with the file. Returns those folders.
Paths report_misspellings(Finding& finding, const Need& need, const Environment& environment);

/// Says that the variable names the right folder, and where to correct its name.
void report_misspelling(Finding& finding, const Misspelling& slip, const Environment& environment);

/// The folders with the file that a script gives to the search path, in vain.
Paths report_lost_folders(Finding& finding, const Need& need, const Environment& environment);

/// An entry of the search path that just misses the copy.
void report_near_miss(Finding& finding, const Need& need, const Copy& copy,
                      const Environment& environment);

/// The linker and the loader each have a variable, and neither reads the other's.
void report_variable_of_other_tool(Finding& finding, const Need& need,
                                   const Environment& environment);

}  // namespace underpin
