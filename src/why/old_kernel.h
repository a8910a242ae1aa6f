#pragma once

#include "why/load_context.h"

namespace underpin {

/// Adds to `finding` that the loader passed over a copy because of its ABI tag, and what helps.
/// False if it passed over none for that reason.
bool blame_abi_tag(Finding& finding, const LoadContext& context, const MissingLibrary& missing);

}  // namespace underpin
