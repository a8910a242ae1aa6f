#pragma once

#include <string>

#include "why/finding_groups.h"
#include "why/hazards.h"

namespace underpin {

/// Finds what is wrong with processes that a loader made, and groups it by cause, with the one
/// first that the real loader would report. Errors stop a process from loading; warnings are about
/// what loads and then does harm.
class ProcessJudge {
 public:
  /// What is known of a process from outside it.
  struct Brief {
    std::string target;
    /// Why a failure may not matter. Unless it is empty, errors become warnings.
    std::string tolerated_because = {};
    Strings evidence = {};
  };

  ProcessJudge(Loader& loader, FindingGroups& groups)
      : loader_(loader),
        groups_(groups),
        supplier_(loader.environment(), loader.environment(), "", loader.root()) {}

  void judge_problems(const Process& process, const Brief& brief);

  /// Records nothing, so threads may call it.
  Findings find_hazards(const Process& process) { return hazards_.scan(context(process)); }

  CopySearch& copies() { return supplier_.copies(); }
  LoadContext context(const Process& process) { return {process, loader_, supplier_}; }

 private:
  Loader& loader_;
  FindingGroups& groups_;
  Supplier supplier_;
  HazardScanner hazards_;
};

}  // namespace underpin
