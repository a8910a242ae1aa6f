#pragma once

#include "audit/guard.h"

namespace underpin {

/// False if the answers exclude each other once AND and OR are taken apart, as in
/// `A AND NOT (A OR B)`. It makes no guesses, so it can miss a contradiction.
bool can_hold(const Guard& guard);

/// `guard` less each AND or OR that follows from the rest.
Guard without_implied(Guard guard);

}  // namespace underpin
