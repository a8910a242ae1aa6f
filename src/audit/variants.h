#pragma once

#include "audit/conditions.h"
#include "audit/pin.h"

namespace underpin {

// The variants of a pin are what one command gives under one name, in its branches and mirrors.

/// Whether two variants differ in their guards alone.
bool is_same_origin(const Pin& left, const Pin& right);

/// Drops the variants whose guards cannot hold, and shortens the guards of the rest.
void drop_impossible_variants(Pins& pins);

/// A file that is read twice asks its questions twice. This makes one of those that read the same.
void unify_questions(Pins& pins);

/// Makes one pin of the variants that have the same origin.
void fold_variants(Pins& pins, Conditions& conditions);

/// The variants of each pin, in the order of their first ones.
std::vector<Pins> group_variants(Pins pins);

}  // namespace underpin
