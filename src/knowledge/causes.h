#pragma once

#include <string>
#include <vector>

#include "base/text.h"
#include "model/cause.h"

namespace underpin {

/// The manual entry of a cause. knowledge/causes.toml explains the fields.
struct CauseManual {
  struct Advice {
    std::string text;
    std::string command;
    bool needs_root = false;
  };

  Cause cause = Cause::undetermined;
  std::string group;
  std::string meaning;
  std::string subject;
  std::string summary;
  std::string about;
  std::vector<Advice> remedies;
  Strings avoid;
  std::vector<Cause> leads_to;
  bool derails = false;
  bool is_probed = false;
};

/// In the order of the manual.
const std::vector<CauseManual>& cause_manuals();

const CauseManual& manual_of(Cause cause);

/// Whether `later` is what a machine or a build with the fault `first` goes on to report.
bool leads_to(Cause first, Cause later);

}  // namespace underpin
