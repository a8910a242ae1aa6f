#include "pins/builder.h"

#include "diagnose/diagnose.h"
#include "knowledge/causes.h"
#include "logs/log_file.h"
#include "pins/source_archive.h"
#include "pins/steps.h"
#include "system/lock.h"
#include "system/logged_run.h"
#include "system/private_files.h"

namespace underpin {
namespace {

constexpr std::chrono::seconds time_between_reports(30);

/// The file at the top of the sources that each build system starts from.
constexpr auto top_files = make_names<BuildSystem>({{BuildSystem::cmake, "CMakeLists.txt"},
                                                    {BuildSystem::meson, "meson.build"},
                                                    {BuildSystem::openssl, "Configure"},
                                                    {BuildSystem::autotools, "configure"},
                                                    {BuildSystem::make, "*[Mm]akefile"},
                                                    {BuildSystem::header_only, "*"}});

class Builder {
 public:
  Builder(const PlannedPin& pin, const fs::path& work, const fs::path& log,
          const SyncOptions& options)
      : pin_(pin), recipe_(pin.recipe), work_(work), options_(options), log_(log, pin.passed_on) {}

  /// Returns the installed tree.
  fs::path build(const fs::path& archive) {
    const fs::path top = unpack(archive);
    for (const Recipe::Patch& patch : recipe_.patches) {
      apply(patch, top);
    }
    const BuildTree tree{top / recipe_.folder, work_ / "build", work_ / "stage"};
    if (!is_folder(tree.source)) {
      throw mistake(format("its archive has no folder {}", recipe_.folder));
    }
    if (!recipe_.bootstrap.empty()) {
      run({"bootstrap", {recipe_.bootstrap, build_environment(pin_), tree.source}});
    }
    check_build_system(tree.source);
    for (const BuildStep& step : build_steps(pin_, tree, options_.jobs)) {
      run(step);
    }
    fs::path draft = tree.stage / pin_.prefix.relative_path();
    copy_files(tree.source, draft);
    collect_installation(tree.stage, draft);
    return draft;
  }

 private:
  Error mistake(const std::string& problem) const {
    return Error(format("{}: {}", recipe_.title(), problem));
  }

  fs::path unpack(const fs::path& archive) const {
    try {
      return unpack_sources(archive, work_ / "source");
    } catch (const Error& failure) {
      throw mistake(failure.what());
    }
  }

  void apply(const Recipe::Patch& patch, const fs::path& top) {
    const fs::path copy = work_ / "patches" / patch.file.filename();
    make_folders(copy.parent_path());
    write_file(copy, patch.text);  // the very text that is in the key
    const BuildStep step{
        format("patch with {}", patch.file.filename()),
        {{"patch", "-p1", "--forward", "--batch", "--no-backup-if-mismatch", "-i", copy},
         pin_.environment,
         top}};
    try {
      run(step);
    } catch (PinFailure& failure) {
      Finding& finding = failure.findings.front();
      if (finding.cause == Cause::patch_failed || finding.cause == Cause::undetermined) {
        finding.cause = Cause::patch_failed;
        finding.subject = patch.file.filename();
        finding.summary =
            format("{} does not apply to {}", short_path(patch.file), recipe_.title());
        finding.remedies = {
            {"make the patch again for this version, with paths as `git diff` "
             "writes them"}};
      }
      throw PinFailure(failure.findings);
    }
  }

  void check_build_system(const fs::path& source) const {
    const auto has = [&](std::string_view file) { return !glob_under(source, file).empty(); };
    if (has(top_files.of(recipe_.build))) {
      return;
    }
    if (recipe_.build == BuildSystem::autotools && (has("configure.ac") || has("configure.in"))) {
      Finding finding{Cause::archive_not_bootstrapped, recipe_.name, Severity::error,
                      format("the archive of {} has no configure script", recipe_.title())};
      finding.observe("it has the script's source, so it is a snapshot of the repository");
      finding.remedies = {
          {"pin the project's release archive"},
          {R"(or install the autotools and add bootstrap = ["autoreconf", "-fi"])"}};
      finding.avoid = manual_of(finding.cause).cautions();
      throw PinFailure({finding});
    }
    const auto fitting = std::ranges::find_if(top_files.entries,
                                              [&](const auto& known) { return has(known.second); });
    throw mistake(format(
        "its sources have no {} at the top; {}",
        recipe_.build == BuildSystem::make ? "makefile" : top_files.of(recipe_.build),
        fitting == top_files.entries.end() || fitting->first == BuildSystem::header_only
            ? "set `folder` to the right place"
            : format("they look like build = \"{}\"", build_system_names.of(fitting->first))));
  }

  void run(const BuildStep& step) {
    options_.progress(format("{}: {}", recipe_.title(), step.name));
    std::chrono::seconds waited(0);
    const Ending ending = log_.run(step.invocation, time_between_reports, [&] {
      waited += time_between_reports;
      options_.progress(format("{}: {}, {} s so far; the log is {}", recipe_.title(), step.name,
                               waited.count(), log_.path()));
    });
    if (ending.status() != 0) {
      throw PinFailure(explain(step, ending));
    }
  }

  Findings explain(const BuildStep& step, const Ending& ending) const {
    Findings findings =
        diagnose({ending.start_error != 0 ? step.invocation.arguments : options_.command,
                  step.invocation.environment, options_.environment, ending,
                  read_logs_of_one_run({log_.path()}, load_signatures(options_.environment))});
    Finding& root = findings.front();
    root.observe(format("{} failed in the step: {}", recipe_.title(), step.name));
    root.observe(format("the log is {}", log_.path()));
    root.observe(format("the sources are kept in {}", step.invocation.folder.lexically_normal()));
    return findings;
  }

  void copy_files(const fs::path& source, const fs::path& draft) const {
    std::vector<Recipe::Copy> copies = recipe_.install;
    if (copies.empty() && recipe_.build == BuildSystem::header_only) {
      copies = {{is_folder(source / "include") ? "include/*" : "*", "include"}};
    }
    for (const auto& [from, to] : copies) {
      const Paths matches = glob_under(source, from);
      if (matches.empty()) {
        throw mistake(format("no file matches `{}`, which is to be installed", from));
      }
      make_folders(draft / to);
      for (const fs::path& match : matches) {
        fs::copy(match, draft / to / match.filename(),
                 fs::copy_options::recursive | fs::copy_options::copy_symlinks |
                     fs::copy_options::overwrite_existing);
      }
    }
  }

  /// A makefile that ignores DESTDIR has written to the prefix itself, which is not yet an entry.
  void collect_installation(const fs::path& stage, const fs::path& draft) const {
    if (is_folder(pin_.prefix)) {
      make_folders(draft);
      fs::copy(pin_.prefix, draft,
               fs::copy_options::recursive | fs::copy_options::copy_symlinks |
                   fs::copy_options::skip_existing);
      remove_tree(pin_.prefix);
    }
    if (list_folder(draft).empty()) {
      throw mistake(format(
          "nothing was installed under the prefix{}; pass {{prefix}} in `options`, or for a make "
          "build list the files in `install`. The log is {}",
          list_folder(stage).empty() ? "" : ", only elsewhere", log_.path()));
    }
  }

  const PlannedPin& pin_;
  const Recipe& recipe_;
  fs::path work_;
  const SyncOptions& options_;
  StepLog log_;
};

}  // namespace

bool build_entry(const PlannedPin& pin, const fs::path& archive, const PinStore& store,
                 const SyncOptions& options) {
  const FileLock held(store.lock(pin.entry), [&] {
    options.progress(format("{}: waiting for another underpin to build it", pin.recipe.title()));
  });
  if (store.has(pin.entry)) {
    return false;
  }
  const fs::path attempts = store.work(pin.entry);
  remove_tree(attempts);
  remove_tree(pin.prefix);
  // The compilers of a build that was killed may still be running, so no folder is used twice.
  const fs::path work =
      attempts / format("{:x}", std::chrono::system_clock::now().time_since_epoch().count());
  make_private_folder(attempts);  // a configure script writes variables into its files
  try {
    store.add(pin.entry, Builder(pin, work, store.log(pin.entry), options).build(archive),
              pin.inputs);
  } catch (const PinFailure&) {
    remove_tree(pin.prefix);
    throw;
  } catch (...) {
    remove_tree(pin.prefix);
    remove_tree(attempts);
    throw;
  }
  remove_tree(attempts);
  return true;
}

}  // namespace underpin
