#include "repair/trial_record.h"

#include <ranges>

#include "repair/build_tree.h"
#include "repair/repairs_file.h"
#include "system/hash.h"
#include "system/identity.h"

namespace underpin {
namespace {

constexpr std::uint64_t largest_record = 8'000'000;

fs::path trials_folder(const Environment& environment) {
  return environment.state_folder() / "trials/v1";
}

fs::path record_beside(const FileLock& lock) { return fs::path(lock.path()).replace_extension(); }

/// Thrown in place of waiting for a lock.
struct StillRuns {};

}  // namespace

void TrialRecord::recover(const Project& project, const Environment& environment,
                          const Progress& warn) {
  if (!environment.home() && !environment.get("XDG_STATE_HOME")) {
    return;
  }
  const std::string locks = sha256(project.root().native()) + "-*.lock";
  for (const fs::path& lock : glob_under(trials_folder(environment), locks)) {
    TrialRecord left(project, environment, warn);
    try {
      const fs::path file = record_beside(left.lock_.emplace(lock, [] { throw StillRuns{}; }));
      if (is_file(file)) {
        left.layers_ = parse_repairs(read_file(file, largest_record), file.native());
      }
    } catch (const StillRuns&) {
      continue;
    } catch (const Error& failure) {
      warn(format("after a `fix` that was killed, the build folders are not put back: {}",
                  failure.what()));
    }
    left.end();
  }
}

void TrialRecord::add(const Layer& layer) {
  layers_.push_back(layer);
  save();
  prepare_build_tree(layer, project_, environment_);
}

void TrialRecord::expect_removal(const Layers& layers) {
  layers_.insert(layers_.end(), layers.begin(), layers.end());
  save();
}

/// The journal goes last. Without it, a second restore would lose the entries.
void TrialRecord::take_back(const Layer& layer) {
  try {
    restore_build_tree(layer, project_, environment_, warn_);
    std::erase_if(layers_, [&](const Layer& noted) { return noted.id == layer.id; });
    save();
    drop_journal(layer, project_, environment_);
  } catch (const std::runtime_error& failure) {
    warn_(failure.what());
  }
}

void TrialRecord::end() {
  if (!lock_) {
    return;
  }
  const Layers listed = project_.layers();
  std::erase_if(layers_, [&](const Layer& layer) {
    return std::ranges::count(listed, layer.id, &Layer::id) > 0;
  });
  const Layers unlisted = layers_;
  for (const Layer& layer : std::views::reverse(unlisted)) {
    take_back(layer);
  }
  if (layers_.empty()) {  // or else the next command tries again
    remove_tree(record_beside(*lock_));
    remove_tree(lock_->path());
  }
  lock_.reset();
}

void TrialRecord::save() {
  if (!lock_) {
    lock_.emplace(trials_folder(environment_) /
                  format("{}-{}.lock", sha256(project_.root().native()), random_word()));
  }
  write_file(record_beside(*lock_), serialise_repairs(layers_));
}

}  // namespace underpin
