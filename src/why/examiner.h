#pragma once

#include <memory>
#include <optional>
#include <string>

#include "machine/amd_gpus.h"
#include "why/hosts.h"
#include "why/judge.h"

namespace underpin {

/// Loads targets within one root and adds their findings to `groups`.
class Examiner {
 public:
  Examiner(const WhyQuestion& question, const Environment& environment, Root root,
           FindingGroups& groups);

  Loader& loader() { return loader_; }
  const Root& root() const { return loader_.root(); }
  LibraryHosts& hosts() { return hosts_; }
  ProcessJudge& judge() { return judge_; }
  FindingGroups& groups() { return groups_; }

  // Threads may call the next three side by side.

  /// A library stays open, for the targets that need it.
  std::shared_ptr<const ElfFile> open(const std::string& path);

  /// Loads a program, a script or a library. An Error for any other file, and NotModelled.
  LoadAttempt attempt(const std::string& path, std::shared_ptr<const ElfFile> file);

  /// Does the part of conclude() that reads files, unless the attempt has a fault to explain. If it
  /// answers true, conclude() has no more use for the process.
  bool inspect_if_sound(LoadAttempt& attempt, bool is_one_of_many);

  /// How much is held against a target.
  struct Terms {
    /// Unless it is empty, the reason why errors are only warnings.
    std::string tolerated_because = {};
    /// It is one file of many, which may well be meant for other GPUs than these.
    bool is_one_of_many = false;
  };

  /// Records the findings of an attempt.
  TargetVerdict conclude(LoadAttempt attempt, const Terms& terms);

 private:
  LoadAttempt attempt_script(const std::string& path);
  LoadAttempt attempt_program(const std::string& path, std::shared_ptr<const ElfFile> file);
  std::optional<Finding> check_architecture(const std::string& path, const ElfFile& file);
  void inspect(LoadAttempt& attempt, bool is_one_of_many);
  void list_with_device_code(LoadAttempt& attempt, bool is_one_of_many);
  void record_obstacle(const std::string& name, const LoadAttempt& attempt,
                       const std::string& tolerated_because);
  void record_assumptions(const std::string& name, const LoadAttempt& attempt);
  void judge_gpus(const TargetVerdict& verdict, const Terms& terms);
  void judge_amd_gpus(const TargetVerdict& verdict, const Terms& terms);

  const std::vector<Gpu>& gpus();
  const DeviceCodes& device_code_in(const ElfFile& library);
  const Strings& gfx_targets_in(const ElfFile& library);

  Loader loader_;
  FindingGroups& groups_;
  ProcessJudge judge_;
  LibraryHosts hosts_;
  bool may_judge_gpus_;
  std::optional<std::vector<Gpu>> gpus_;
  SharedCache<const ElfFile*, DeviceCodes> device_code_;
  std::vector<AmdGpu> amd_gpus_;
  SharedCache<const ElfFile*, Strings> gfx_targets_;
};

}  // namespace underpin
