#include "diagnose/checks/build_folder.h"

#include "diagnose/checks/checks.h"
#include "diagnose/from_log.h"
#include "logs/log_file.h"
#include "machine/library_identity.h"
#include "machine/places.h"

namespace underpin {
namespace {

constexpr std::size_t most_entries_named = 3;

Paths configure_logs(const Failure& failure) {
  Paths logs;
  if (const std::string name = failure.fact("config_log"); !name.empty()) {
    logs.push_back(fs::path(failure.fact("configure_folder")) / name);
  } else if (!failure.command.empty() &&
             std::ranges::any_of(failure.log.likeliest_lines, [](const LogLine& line) {
               return line.text.starts_with("configure: error: ");
             })) {
    logs.emplace_back("config.log");  // a project's own message does not point at it
  }
  if (const fs::path step = failure.fact("step_logs"); step.is_absolute()) {
    std::ranges::copy(glob_under(step.parent_path(), step.filename().native()),
                      std::back_inserter(logs));
  }
  // CMake adds to its logs at each run and logs every probe. Only a failed check of the compiler
  // itself is sure to be the last entry.
  if (const auto folder = build_folder_of(failure);
      folder && !failure.fact("broken_compiler").empty()) {
    logs.push_back(*folder / "CMakeFiles/CMakeError.log");
    logs.push_back(*folder / "CMakeFiles/CMakeConfigureLog.yaml");
  }
  std::erase_if(logs, std::not_fn(is_file));
  return logs;
}

/// Some releases of CMake speak only of the CUDA architectures when they find no nvcc, and then
/// stumble over the empty list that they have cached.
std::optional<Finding> cause_in_cuda_entries(const Failure& failure) {
  const auto folder =
      failure.fact("broken_compiler").empty() ? std::nullopt : build_folder_of(failure);
  CmakeCache cache = folder ? read_cmake_cache(*folder) : CmakeCache();
  if (cache["CMAKE_CUDA_COMPILER"].ends_with("-NOTFOUND")) {
    Finding finding{Cause::missing_tool, "nvcc", Severity::error, "CMake cannot find nvcc"};
    finding.observe("its cache has CMAKE_CUDA_COMPILER-NOTFOUND");
    failure.supplier().offer(finding, {Need::Kind::program, "nvcc"});
    return finding;
  }
  const std::string entry = "CMAKE_CUDA_ARCHITECTURES";
  if (!folder || !failure.fact("broken_compiler").starts_with("ARCHITECTURES") ||
      !cache.contains(entry) || !cache[entry].empty()) {
    return std::nullopt;
  }
  Effects effects;
  refresh_cache(effects, {entry}, failure);
  Finding finding{Cause::stale_build_cache, entry, Severity::error,
                  format("an earlier failed run left {} empty in the cache", entry)};
  finding.remedies.push_back({"make CMake detect it again",
                              shell_join({"cmake", "-U", entry, real_path(*folder)}), false,
                              Adjust{effects}});
  return finding;
}

}  // namespace

std::optional<fs::path> build_folder_of(const Failure& failure) {
  Paths folders = {failure.fact("build_folder")};
  const Strings words = failure.words();
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0 && contains(Strings{"-B", "--build", "-C"}, words[i - 1])) {
      folders.emplace_back(words[i]);
    } else if (words[i].starts_with("-B")) {
      folders.emplace_back(words[i].substr(2));
    }
  }
  folders.insert(folders.end(), {".", "build"});
  const auto found = std::ranges::find_if(folders, [](const fs::path& folder) {
    return !folder.empty() && is_file(folder / "CMakeCache.txt");
  });
  return found == folders.end() ? std::nullopt : std::optional(*found);
}

CmakeCache cmake_cache_of(const Failure& failure) {
  const std::optional<fs::path> folder = build_folder_of(failure);
  return folder ? read_cmake_cache(*folder) : CmakeCache();
}

void refresh_cache(Effects& effects, Strings patterns, const Failure& failure) {
  if (const std::optional<fs::path> folder = build_folder_of(failure)) {
    effects.build_folder = real_path(*folder);
    effects.forgotten = std::move(patterns);
  }
}

std::optional<Finding> cause_in_configure_logs(const Failure& failure) {
  if (std::optional<Finding> finding = cause_in_cuda_entries(failure)) {
    return finding;
  }
  const Paths logs = configure_logs(failure);
  const Signatures signatures = logs.empty() ? Signatures() : built_in_signatures();
  for (const fs::path& log : logs) {
    const LogReading reading = read_logs_of_one_run({short_path(log)}, signatures);
    const Ranking ranking = rank_clues(
        reading.clues, [&](const Clue& clue) { return check_on_machine(clue, failure); });
    if (ranking.causes.empty() || ranking.causes.front().clue.standing != Clue::Standing::failure ||
        ranking.causes.front().clue.traits.weight == Clue::Weight::guess) {
      continue;
    }
    return finding_with_consequences(ranking.causes.front());
  }
  return std::nullopt;
}

void check_stale_cache(Finding& finding, const Clue& clue, const Failure& failure) {
  const std::optional<fs::path> folder = build_folder_of(failure);
  if (!folder) {
    return;
  }
  const std::string gone = clue.detail("path");
  Strings entries;
  CmakeCache cache = read_cmake_cache(*folder);
  for (const auto& [name, value] : cache) {
    if (!gone.empty() && contains_text(value, gone)) {
      entries.push_back(name);
    }
  }
  if (!library_stem(fs::path(gone).filename()).empty() && entries.empty()) {
    finding.cause = Cause::missing_link_library;
    finding.subject = gone;
    finding.summary = format("the build refers to {}, which does not exist", gone);
    finding.observe(
        "the CMake cache does not have that path, so it may come from the project's own files");
    finding.remedies.push_back({"build or install the file, or correct its path"});
    return;
  }
  if (!entries.empty()) {
    Effects effects;
    refresh_cache(effects, entries, failure);
    finding.remedies.push_back(
        {format("make CMake look for {} again", join_first(entries, most_entries_named)),
         failure.fix_command(), false, Adjust{effects}});
  }
  const fs::path file = short_path(real_path(*folder / "CMakeCache.txt"));
  finding.observe(entries.empty()
                      ? format("{} was made in {}, for the sources in {} and for {}", file,
                               cache["CMAKE_CACHEFILE_DIR"], cache["CMAKE_HOME_DIRECTORY"],
                               cache["CMAKE_GENERATOR"])
                      : format("{} has it as {}", file, join_first(entries, most_entries_named)));
  finding.remedies.push_back(
      {"delete the folder's cached settings, and configure again with your options",
       shell_join({"rm", "-r", "--", file, file.parent_path() / "CMakeFiles"})});
}

}  // namespace underpin
