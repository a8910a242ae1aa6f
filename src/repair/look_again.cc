#include "repair/look_again.h"

#include "base/pattern.h"
#include "builds/declared.h"
#include "diagnose/needs/names.h"
#include "repair/build_tree.h"

namespace underpin {
namespace {

Paths folders_of_command(const Strings& words, const LogReading& log) {
  Paths folders = {real_path(".")};
  Strings named = log.values_of("build_folder");
  for (const std::string& word : words) {
    named.push_back(word.starts_with("-B") ? word.substr(2) : word);
  }
  for (const std::string& name : named) {
    if (is_folder(name) && is_writable(name)) {
      append_once(folders, real_path(name));
    }
  }
  return folders;
}

bool has_line_on(std::string_view record, const Pattern& failure, const Plan& plan) {
  Strings stems;
  for (const SuppliedFile& file : plan.supplies) {
    for (const std::string& name : names_of(file.need)) {
      stems.push_back(bare_stem_of(name));
    }
  }
  std::erase_if(stems, is_everyday_word);
  return std::ranges::any_of(failure.find_all(record), [&](const std::string& line) {
    return std::ranges::any_of(stems, [lower = lower_case(line)](const std::string& stem) {
      return contains_text(lower, stem);
    });
  });
}

/// False if it has no such text.
bool cut_from_file(const fs::path& file, const Pattern& unwanted) {
  const std::string text = read_build_file(file);
  std::string kept;
  std::size_t from = 0;
  while (const auto match = unwanted.search(text, from, text.size())) {
    kept.append(text, from, match->begin - from);
    from = match->end;
  }
  if (from > 0) {
    write_file(file, kept.append(text, from));
  }
  return from > 0;
}

/// find_* tries again by itself, but the check_* macros and check_language do not.
bool reset_cmake(const fs::path& folder, bool configures, const Plan& plan) {
  static const Pattern failed_check(
      R"((?m)^(//(?:Have|Test|Result of TRY_COMPILE)[^\n]*\n(?://[^\n]*\n)*[^\n:]+:INTERNAL=(?:FALSE)?\n|//[^\n]*\nCMAKE_\w+_COMPILER:FILEPATH=NOTFOUND\n))");
  static const Pattern failed_search(R"((?m)^([^\n]*(?:-NOTFOUND|_FOUND:INTERNAL=))$)");
  const fs::path cache = folder / "CMakeCache.txt";
  const std::string text = read_build_file(cache);
  if (configures) {
    return cut_from_file(cache, failed_check);
  }
  if (!has_line_on(text, failed_check, plan) && !has_line_on(text, failed_search, plan)) {
    return false;
  }
  if (!cut_from_file(cache, failed_check)) {  // a newer cache makes the build run CMake
    fs::last_write_time(cache, fs::file_time_type::clock::now());
  }
  return true;
}

bool reset_meson(const fs::path& folder, bool configures, const Plan& plan) {
  static const Pattern failed_probe(R"((?m)^([^\n]*: NO\b))");
  if (!is_file(folder / "meson-private/coredata.dat") ||
      (!configures &&
       !has_line_on(read_build_file(folder / "meson-logs/meson-log.txt"), failed_probe, plan))) {
    return false;
  }
  make_meson_start_over(folder, configures);
  return true;
}

/// configure also refuses a cache that was made with other variables.
bool reset_autoconf(const fs::path& folder, bool configures, const Plan& plan) {
  static const Pattern cached_miss(
      R"((?m)^(?:ac_cv_env_(?:PKG_CONFIG\w*|M4)_(?:set|value)=[^\n]*|[^\n]*\$\{\w+=(?:no|''|'no[ ,][^\n]*|)\})\n)");
  static const Pattern failed_probe(
      R"((?m)^configure:\d+: (checking [^\n]*)\n(?:[^c\n][^\n]*\n|conftest[^\n]*\n|collect2[^\n]*\n|compilation[^\n]*\n|configure:\d+: [^cr][^\n]*\n|configure: [^\n]*\n|\n)*?configure:\d+: result: (?:no|missing)\b)");
  const bool has_cut = cut_from_file(folder / "config.cache", cached_miss);
  // Automake's rule then runs configure again, with the options that it had.
  if (configures ||
      !contains_text(read_build_file(folder / "Makefile"), "config.status --recheck") ||
      !has_line_on(read_build_file(folder / "config.log"), failed_probe, plan)) {
    return has_cut;
  }
  date_back(folder / "config.status");
  return true;
}

/// Whether the build has gone on without a feature that the plan brings.
bool brings_dropped_feature(const Strings& words, const DiagnosedRun& before, const Plan& plan) {
  const auto was_passed_over = [&](const SuppliedFile& file) {
    return &file != &plan.supplies.front() &&
           std::ranges::any_of(before.misses, [&](const Miss& miss) {
             return miss.is_for(file.need) && miss.steps_before_end > steps_near_the_end;
           });
  };
  return before.passed() || (!BuildOptions(words).features().empty() &&
                             std::ranges::any_of(plan.supplies, was_passed_over));
}

/// A feature may reach the compiler as a flag, whose change plain make does not notice. CMake and
/// Meson do.
void date_back_objects(const Paths& folders, const Progress& progress) {
  std::size_t count = 0;
  for (const fs::path& folder : folders) {
    if (is_file(folder / "CMakeCache.txt") || is_file(folder / "build.ninja")) {
      return;
    }
  }
  Project::visit_files(folders.front(), [&](const fs::path& file) {
    if (matches_any({"*.o", "*.lo"}, file.filename()) && !fs::is_symlink(file)) {
      date_back(file);
      ++count;
    }
  });
  if (count > 0) {
    progress(
        format("making the build compile {} again, with the feature", counted(count, "object")));
  }
}

}  // namespace

BuildFolders::BuildFolders(const Strings& command)
    : words_(words_of_command(command)), earlier_caches_(folders_of_command(words_, {})) {
  std::erase_if(earlier_caches_,
                [](const fs::path& folder) { return !is_file(folder / "CMakeCache.txt"); });
}

void BuildFolders::look_again(const DiagnosedRun& before, const Plan& plan,
                              const Progress& progress) const {
  static const Pattern runs_cmake(R"(\bcmake (?:[^-]|-[^-]|--preset))");
  static const Pattern runs_meson(R"(\bmeson setup )");
  static const Pattern runs_configure(R"(\bconfigure )");
  const std::string line = join(words_, " ") + ' ';
  const bool has_cmake_failed = contains_text(before.log.ending, "-- Configuring incomplete");
  const Paths folders = folders_of_command(words_, before.log);
  const Paths named = folders_of_command(words_, {});
  if (brings_dropped_feature(words_, before, plan)) {
    date_back_objects(folders, progress);
  }
  for (const fs::path& folder : folders) {
    // A project may have cached a choice of its own, such as to download what it did not find.
    // Only where the command has made the cache can that be told from the user's options.
    if (runs_cmake.found_in(line) && (has_cmake_failed || before.passed()) &&
        contains(named, folder) && !contains(earlier_caches_, folder) &&
        is_file(folder / "CMakeCache.txt")) {
      write_file(folder / "CMakeCache.txt", "");
    } else if (reset_cmake(folder, has_cmake_failed || runs_cmake.found_in(line), plan) ||
               reset_meson(folder, runs_meson.found_in(line), plan) ||
               reset_autoconf(folder, runs_configure.found_in(line), plan)) {
      progress(format("making the build in {} look again for what it missed", short_path(folder)));
    }
  }
}

}  // namespace underpin
