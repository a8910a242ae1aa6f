#include "repair/look_again.h"

#include "base/pattern.h"
#include "builds/declared.h"
#include "diagnose/needs/names.h"
#include "repair/build_tree.h"
#include "repair/make_targets.h"
#include "repair/meson_folder.h"
#include "system/mapped_file.h"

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

bool speaks_of(std::string_view text, const Plan& plan) {
  const std::string lower = lower_case(text);
  const auto is_in_text = [&](const std::string& name) {
    return !is_everyday_word(bare_stem_of(name)) && contains_text(lower, bare_stem_of(name));
  };
  return std::ranges::any_of(plan.supplies, [&](const SuppliedFile& file) {
    return is_in_text(file.package.name) || std::ranges::any_of(names_of(file.need), is_in_text);
  });
}

bool has_line_on(std::string_view record, const Pattern& failure, const Plan& plan) {
  return speaks_of(join(failure.find_all(record), "\n"), plan);
}

/// With `only_for`, just the matches that speak of its files. False if there is none.
bool cut_from_file(const fs::path& file, const Pattern& unwanted, const Plan* only_for = nullptr) {
  const std::string text = read_build_file(file);
  std::string kept;
  std::size_t from = 0;
  while (const auto match = unwanted.search(text, from, text.size())) {
    const bool stays = only_for != nullptr &&
                       !speaks_of(text.substr(match->begin, match->end - match->begin), *only_for);
    kept.append(text, from, (stays ? match->end : match->begin) - from);
    from = match->end;
  }
  if (kept.append(text, from) != text) {
    write_file(file, kept);
  }
  return kept != text;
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

bool reset_meson(const fs::path& folder, bool configures, const Plan& plan,
                 const Environment& environment) {
  static const Pattern failed_probe(R"((?m)^([^\n]*: NO\b))");
  if (!is_meson_folder(folder) ||
      (!configures &&
       !has_line_on(read_build_file(folder / "meson-logs/meson-log.txt"), failed_probe, plan))) {
    return false;
  }
  refresh_meson_folder(folder, environment);
  return true;
}

/// configure also refuses a cache that was made with other variables. In a cache that the user has
/// had before, any "no" may be the user's own.
bool reset_autoconf(const fs::path& folder, bool configures, bool is_new, const Plan& plan) {
  static const Pattern cached_variable(
      R"((?m)^ac_cv_env_(?:PKG_CONFIG\w*|M4)_(?:set|value)=[^\n]*\n)");
  static const Pattern cached_miss(R"((?m)^[^\n]*\$\{\w+=(?:no|''|'no[ ,][^\n]*|)\}\n)");
  static const Pattern failed_probe(
      R"((?m)^configure:\d+: (checking [^\n]*)\n(?:[^c\n][^\n]*\n|conftest[^\n]*\n|collect2[^\n]*\n|compilation[^\n]*\n|configure:\d+: [^cr][^\n]*\n|configure: [^\n]*\n|\n)*?configure:\d+: result: (?:no|missing)\b)");
  cut_from_file(folder / "config.cache", cached_variable);
  const bool has_cut =
      cut_from_file(folder / "config.cache", cached_miss, is_new ? nullptr : &plan);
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
void date_back_objects(const Paths& folders, const Relayed& run, const Progress& progress) {
  std::size_t count = 0;
  for (const fs::path& folder : folders) {
    if (is_file(folder / "CMakeCache.txt") || is_file(folder / "build.ninja")) {
      return;
    }
  }
  Project::visit_files(folders.front(), [&](const fs::path& file) {
    if (!fs::is_symlink(file) && (matches_any({"*.o", "*.lo"}, file.filename()) ||
                                  (is_program(file) && was_written_in(run, file) &&
                                   MappedFile(file).bytes().starts_with("\177ELF")))) {
      date_back(file);
      ++count;
    }
  });
  if (count > 0) {
    progress(format("building {} again, with the feature", counted(count, "file")));
  }
}

}  // namespace

BuildFolders::BuildFolders(const Strings& command)
    : words_(words_of_command(command)), configured_before_(folders_of_command(words_, {})) {
  std::erase_if(configured_before_, [](const fs::path& folder) {
    return !is_file(folder / "CMakeCache.txt") && !is_file(folder / "config.cache");
  });
}

void BuildFolders::look_again(const DiagnosedRun& before, const Plan& plan,
                              const Environment& environment, const Progress& progress) const {
  static const Pattern runs_cmake(R"(\bcmake (?:[^-]|-[^-]|--preset))");
  static const Pattern runs_meson(R"(\bmeson (?:setup|configure) )");
  static const Pattern runs_configure(R"(\bconfigure )");
  const std::string line = join(words_, " ") + ' ';
  const bool has_cmake_failed = contains_text(before.log.ending, "-- Configuring incomplete");
  const Paths folders = folders_of_command(words_, before.log);
  if (brings_dropped_feature(words_, before, plan)) {
    date_back_objects(folders, before.run, progress);
  }
  for (const fs::path& folder : folders) {
    // A project may have cached a choice of its own, such as to download what it did not find.
    if (runs_cmake.found_in(line) && (has_cmake_failed || before.passed()) && is_new(folder) &&
        is_file(folder / "CMakeCache.txt")) {
      write_file(folder / "CMakeCache.txt", "");
    } else if (reset_cmake(folder, has_cmake_failed || runs_cmake.found_in(line), plan) ||
               reset_meson(folder, runs_meson.found_in(line), plan, environment) ||
               reset_autoconf(folder, runs_configure.found_in(line), is_new(folder), plan)) {
      progress(format("the build in {} now looks again for what it missed", short_path(folder)));
    }
  }
}

bool BuildFolders::is_new(const fs::path& folder) const {
  return contains(folders_of_command(words_, {}), folder) && !contains(configured_before_, folder);
}

}  // namespace underpin
