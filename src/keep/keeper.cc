#include "keep/keeper.h"

#include "base/escape.h"
#include "keep/kept_state.h"
#include "repair/build_tree.h"
#include "repair/store.h"
#include "system/signals.h"

namespace underpin {
namespace {

class Keeper {
 public:
  Keeper(const KeepPlan& plan, const Project& project, Stream child_output, Progress progress)
      : plan_(plan),
        project_(project),
        child_output_(child_output),
        progress_(std::move(progress)),
        state_(project, plan.plain, child_output, progress_) {}

  KeepResult run() && {
    if (state_.record().layers != plan_.before.layers ||
        state_.record().ways_back != plan_.before.ways_back) {
      throw Error("another underpin has changed what is kept; run `underpin keep` again");
    }
    const SignalGuard guard;
    try {
      carry_out();
      result_.outcome = plan_.proofs.empty() ? FixOutcome::applied : FixOutcome::proved;
    } catch (const std::runtime_error& failure) {
      result_.obstacles.emplace_back(failure.what());
      take_back();
    } catch (const Interrupted&) {
      result_.outcome = FixOutcome::interrupted;
    }
    return std::move(result_);
  }

 private:
  void carry_out() {
    std::map<fs::path, Strings> lacked_before;
    Loader with_repairs(with_layers(plan_.plain, plan_.usable, project_.root()));
    for (const DependentFile& file : plan_.built_files) {
      lacked_before[file.path] = libraries_lacked_by(file.path, with_repairs);
    }
    for (const Install& install : plan_.installs) {
      state_.install(install);
    }
    const Changes changes = state_.arrange(plan_.after, plan_.layers);
    forget_paths({Store(plan_.plain).root()}, project_, with_changes(plan_.plain, changes));
    for (const Proof& proof : plan_.proofs) {
      prove(proof, changes);
    }
    require_loading(lacked_before, changes);
    result_.needing_variables = files_depending_on(changes, project_, plan_.plain);
    std::erase_if(result_.needing_variables, std::mem_fn(&DependentFile::runs_alone));
    state_.finish();
  }

  void prove(const Proof& proof, const Changes& changes) {
    progress_(format("running `{}` without the layers", shell_join(proof.command)));
    const Environment user = proof.restore(plan_.plain);
    std::error_code is_gone;
    const fs::path start = fs::current_path(is_gone);
    fs::current_path(proof.folder);
    DiagnosedRun run =
        run_and_diagnose(proof.command, with_changes(user, changes), user, {{child_output_}});
    fs::current_path(start, is_gone);
    throw_if_interrupted();
    if (!run.passed()) {
      const int status = run.run.ending.status();
      result_.failed_proof = std::move(run);
      throw Error(format("`{}` exits with status {} without the layers", shell_join(proof.command),
                         status));
    }
  }

  /// A build with nothing to do, or an install of what is installed, passes whatever was kept.
  void require_loading(const std::map<fs::path, Strings>& lacked_before,
                       const Changes& changes) const {
    Loader loader(with_changes(plan_.plain, changes));
    for (const auto& [file, lacked] : lacked_before) {
      for (const std::string& soname : libraries_lacked_by(file, loader)) {
        if (!contains(lacked, soname)) {
          throw Error(format("{} cannot load {} without the layers", short_path(file), soname));
        }
      }
    }
  }

  void take_back() {
    try {
      state_.return_to(plan_.before, plan_.layers);
    } catch (const std::runtime_error& failure) {
      result_.obstacles.push_back(
          format("not all was undone, because {}; run `underpin undo`", failure.what()));
    }
  }

  const KeepPlan& plan_;
  const Project& project_;
  Stream child_output_;
  Progress progress_;
  KeptState state_;
  KeepResult result_;
};

}  // namespace

KeepResult keep_repairs(const KeepPlan& plan, const Project& project, Stream child_output,
                        const Progress& progress) {
  return Keeper(plan, project, child_output, progress).run();
}

}  // namespace underpin
