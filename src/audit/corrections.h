#pragma once

#include "audit/pin.h"

namespace underpin {

/// What a pin should be. An empty field stays as it is.
struct BetterPin {
  std::string url = {};
  std::string algorithm = {};
  std::string hash = {};
  bool needs_no_bootstrap = false;
};

/// Gives the pin the edits that make it `better`, if all of them can be written.
bool correct_pin(Pin& pin, const BetterPin& better);

/// Where only some branches of a command lose its autogen step, moves the step into a variable
/// that each branch sets beside its address.
void keep_bootstrap_for_others(Pins& pins);

/// Takes the edits from each pin that shares an edited place with a pin that wants it otherwise.
void drop_conflicting_edits(Pins& pins);

}  // namespace underpin
