#include "machine/prober.h"

#include "system/hash.h"
#include "system/mapped_file.h"
#include "system/memory_program.h"
#include "system/private_files.h"
#include "system/probe_files.h"
#include "system/resources.h"

namespace underpin {
namespace {

constexpr std::size_t largest_settings_file = 1'000'000;

/// Ends an entry of the cache, so that one which a full disk has cut short is not believed.
constexpr std::string_view end_of_entry = "\nend of probe\n";

std::optional<fs::path> probe_cache(const Environment& environment) {
  try {
    fs::path folder = environment.cache_folder() / "probes/v1";
    make_private_folder(folder);
    return folder;
  } catch (const Error&) {
    return std::nullopt;  // a machine with no writable home is probed afresh each time
  }
}

bool try_to_write(const fs::path& path, std::string_view content) {
  try {
    write_file(path, content);
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool is_good_scratch(const fs::path& folder) {
  constexpr std::uint64_t enough_bytes = 20'000'000;
  const auto use = file_system_of(folder);
  return use && is_folder(folder) && is_writable(folder) && !use->forbids_execution &&
         !use->is_out_of_inodes && use->free_bytes >= enough_bytes;
}

}  // namespace

Trial Prober::run(const Strings& arguments, const fs::path& folder) const {
  throw_if_interrupted();  // the probe of another thread may have caught the signal
  Environment environment = environment_;
  environment.unset("LANGUAGE");
  environment.set(environment.get("LC_ALL") ? "LC_ALL" : "LC_MESSAGES", "C");
  return run_trial({arguments, environment, folder}, limit_);
}

Trial Prober::run_cuda_probe(Strings arguments) const {
  const MemoryProgram program(probes::cuda_program());
  arguments.insert(arguments.begin(), program.path());
  return run(arguments);
}

Trial Prober::remember(const std::string& key, const std::function<Trial()>& attempt) const {
  const std::optional<fs::path> cache =
      cache_ == Cache::on ? probe_cache(environment_) : std::nullopt;
  if (!cache) {
    return attempt();
  }
  // These can keep any program from starting.
  const fs::path entry =
      *cache / sha256(join({key, environment_.get("LD_LIBRARY_PATH").value_or(""),
                            environment_.get("LD_PRELOAD").value_or("")},
                           "\n"));
  if (const std::string known = read_settings_file(entry); known.ends_with(end_of_entry)) {
    return {.output = known.substr(0, known.size() - end_of_entry.size())};
  }
  Trial trial = attempt();
  if (trial.succeeded()) {
    try_to_write(entry, trial.output + std::string(end_of_entry));
  }
  return trial;
}

fs::path Prober::scratch_parent() const {
  const Paths candidates = {environment_.temporary_folder(), "/tmp",
                            probe_cache(environment_).value_or(""), "/var/tmp", "/dev/shm"};
  const auto good = std::ranges::find_if(candidates, is_good_scratch);
  return real_path(good == candidates.end() ? candidates.front() : *good);
}

std::string read_settings_file(const fs::path& path) {
  int unreadable = 0;
  const MappedFile file(path, unreadable);
  return std::string(file.bytes().size() > largest_settings_file ? "" : file.bytes());
}

}  // namespace underpin
