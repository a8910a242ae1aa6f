#pragma once

#include "doctor/checkout.h"
#include "machine/prerequisites.h"
#include "machine/submodules.h"

namespace underpin {

struct NeedVerdict {
  enum class Status { met, untested, unfit, missing, absent_optional, unchecked };

  std::string name;
  std::string wanted;  ///< the versions that fit; empty if all do
  std::string found;
  Status status = Status::met;
};

inline constexpr auto need_statuses = make_names<NeedVerdict::Status>({
    {NeedVerdict::Status::met, "met"},
    {NeedVerdict::Status::untested, "untested"},
    {NeedVerdict::Status::unfit, "unfit"},
    {NeedVerdict::Status::missing, "missing"},
    {NeedVerdict::Status::absent_optional, "optional"},
    {NeedVerdict::Status::unchecked, "unchecked"},
});

struct ProjectVerdict {
  std::vector<NeedVerdict> needs;
  std::string install;  ///< one command for all that packages can supply
  /// What to configure with; empty where nothing installed fits.
  fs::path compiler;
  fs::path python;
  fs::path nvcc;
  unsigned jobs = 1;
  std::string build;
  Findings findings;
};

/// What is observed for a project, beyond the machine.
struct ProjectFacts {
  NeedSearch search;
  std::vector<AbsentSubmodule> absent_submodules;
};

ProjectFacts observe_project(const ProjectTarget& target, const Machine& machine,
                             const Prober& prober);

/// Its findings include those of the machine.
ProjectVerdict judge_project(const ProjectTarget& target, const Machine& machine,
                             const ProjectFacts& facts);

}  // namespace underpin
