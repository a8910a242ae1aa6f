#pragma once

#include "repair/fixer.h"
#include "report/console.h"

namespace underpin {

/// Prints the findings of a run apart from the command's own output.
void print_after_run(const Console& console, const Relayed& run, const Findings& findings);

/// `fix` on a console.
class ConsoleFixDialogue : public FixDialogue {
 public:
  enum class Consent { ask, given, dry_run };

  ConsoleFixDialogue(const Console& console, const FixRequest& request, Consent consent);

  void show_failure(const DiagnosedRun& run) override;
  void show_round(std::size_t round) override;
  void show_job(bool may_run_again) override;
  void show_progress(const std::string& step) override;
  void show_obstacle(const std::string& obstacle) override;
  std::optional<FixOutcome> refuse(const Plan& plan) override;

  void show_start();
  void show_result(const FixResult& result) const;

 private:
  void show_packages(const FixResult& result) const;
  void show_built_files(DependentFiles files) const;
  void show_how_to_use(const RepairResult& result) const;

  Console console_;
  const FixRequest& request_;
  std::string command_;
  std::string proof_;
  Consent consent_;
  double last_seconds_ = 0;
  bool has_asked_ = false;
  Strings commands_shown_;
};

void print_fix_json(const FixRequest& request, const FixResult& result);

}  // namespace underpin
