#pragma once

#include "audit/pin.h"
#include "model/finding.h"

namespace underpin {

/// Projects reuse one variable for the address or the hash of each package. A branch that does not
/// set it gets the value of whichever package came before. Such a value says nothing about the pin,
/// so it is taken out of `pins`, and there is one finding for each variable.
Findings take_out_leftovers(Pins& pins);

}  // namespace underpin
