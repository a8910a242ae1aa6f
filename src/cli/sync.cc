#include "pins/sync.h"

#include "cli/commands.h"
#include "pins/cmake_targets.h"
#include "report/findings.h"
#include "report/synced_pins.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

class SyncCommand : public Command {
 public:
  Usage usage() override {
    return {
        .name = "sync",
        .summary = "Fetch, build and install the dependencies that underpin.toml pins",
        .examples = {"underpin sync", "underpin sync --offline --archives /mnt/sources",
                     "underpin sync --print-cmake >underpin.cmake"},
        .options = {
            {"NAME", "Only these dependencies, and what they need", &names_},
            {"--manifest", "The manifest, or a folder to search upwards from", &manifest_, "PATH"},
            {"--offline", "Do not use the network", &offline_},
            {"--archives", "Look for archives in this folder first", &archives_, "DIR"},
            {"-j,--jobs", "Compile this many files at once", &jobs_, "N"},
            {"--dry-run", "Show what would be built, and why", &dry_run_},
            {"--fetch-only", "Put the sources in the store, and build nothing", &fetch_only_},
            {"--cmake-targets", "Write the imported targets to this file", &targets_file_, "FILE"},
            {"--print-cmake", "Print the file for a CMake project to include", &print_cmake_}}};
  }

  int run(const Context& context) override {
    if (print_cmake_) {
      if (context.json) {
        print_json({}, {{"cmake", cmake_module()}});
      } else {
        print_data(cmake_module());
      }
      return exit_ok;
    }
    const Console messages(Stream::error, context.environment);
    const Manifest manifest = Manifest::load(manifest_);
    const SyncResult result =
        sync_pins(names_.empty() ? manifest.recipes : in_build_order(manifest.recipes, names_),
                  targets_file_.empty() ? manifest.file : real_path(targets_file_), goal(),
                  options(context, messages));
    if (result.findings.empty() && !targets_file_.empty()) {
      write_targets(cmake_targets(manifest, result.pins));
    }
    if (context.json) {
      print_json(result.findings, {{"dependencies", Json::array(result.pins, synced_pin_json)}});
    } else if (result.findings.empty()) {
      print_synced_pins(Console(Stream::output, context.environment), result.pins);
    } else {
      messages.blank_line();
      print_findings(messages, result.findings);
    }
    return result.findings.empty() ? exit_ok : exit_failure_found;
  }

 private:
  SyncGoal goal() const {
    if (std::ranges::count(std::array{dry_run_, fetch_only_, !targets_file_.empty()}, true) > 1) {
      throw Error("only one of --dry-run, --fetch-only and --cmake-targets can be given");
    }
    if (dry_run_) {
      return SyncGoal::plan;
    }
    return fetch_only_ ? SyncGoal::fetch : SyncGoal::build;
  }

  SyncOptions options(const Context& context, const Console& messages) const {
    if (jobs_ < 0) {
      throw Error("--jobs cannot be negative");
    }
    SyncOptions options(context.environment);
    options.offline = options.offline || offline_;
    options.archive_folders.insert(options.archive_folders.begin(), archives_.begin(),
                                   archives_.end());
    options.jobs = jobs_ == 0 ? options.jobs : static_cast<unsigned>(jobs_);
    options.progress = messages.progress();
    return options;
  }

  /// A file that is left alone sets off no new configure step.
  void write_targets(const std::string& code) const {
    int absent = 0;
    if (MappedFile(targets_file_, absent).bytes() != code) {
      write_file(targets_file_, code);
    }
  }

  Strings names_;
  std::string manifest_ = ".";
  Strings archives_;
  std::string targets_file_;
  int jobs_ = 0;
  bool offline_ = false;
  bool dry_run_ = false;
  bool fetch_only_ = false;
  bool print_cmake_ = false;
};

}  // namespace

std::unique_ptr<Command> make_sync_command() { return std::make_unique<SyncCommand>(); }

}  // namespace underpin
