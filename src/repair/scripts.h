#pragma once

#include "system/environment.h"

namespace underpin {

/// The command as one text, and then the texts of the scripts and makefiles that it names, directly
/// or through others. Comments are left out. A name that only a run works out is not followed.
Strings texts_behind(const Strings& command, const Environment& environment);

}  // namespace underpin
