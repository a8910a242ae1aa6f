#pragma once

#include "base/text.h"

namespace underpin {

/// The words with which a command gave up, whatever they are. A configure step also reports each
/// thing that it did not find and did not want, so its reports are told apart from those.
struct Complaint {
  Strings lines;
  std::string last_probe = {};  ///< the report before them, such as "checking for bison... no"
};

/// `ending` is LogReading::ending.
Complaint complaint_in(std::string_view ending);

}  // namespace underpin
