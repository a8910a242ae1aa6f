#pragma once

#include <string>

#include "verdict/hazards.h"
#include "verdict/ledger.h"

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
    std::string excuse = {};
    Strings evidence = {};
  };

  ProcessJudge(Loader& loader, FindingLedger& ledger)
      : loader_(loader), ledger_(ledger), index_(loader) {}

  void judge_problems(const Process& process, const Brief& brief);
  void judge_hazards(const Process& process, const std::string& target);

  CopyIndex& index() { return index_; }
  LoadScene scene(const Process& process) { return {process, loader_, index_}; }

 private:
  Loader& loader_;
  FindingLedger& ledger_;
  CopyIndex index_;
  HazardScanner hazards_;
};

}  // namespace underpin
