#include "why/optional_files.h"

#include "elf/demangle.h"
#include "machine/driver.h"
#include "python/importer.h"
#include "python/site.h"

namespace underpin {
namespace {

template <typename What>
bool fails_only_by(const Process& process, const std::function<bool(const What&)>& accept = {}) {
  return std::ranges::all_of(process.problems, [&](const Problem& problem) {
    const auto* what = std::get_if<What>(&problem.what);
    return !problem.fatal || (what != nullptr && (!accept || accept(*what)));
  });
}

bool lacks_only_driver(const Process& process) {
  return fails_only_by<MissingLibrary>(
      process, [](auto& missing) { return is_driver_library(missing.name); });
}

/// The first thing that a sound file misses. Empty for a damaged file or a wrong version.
std::string absent_part(const LoadAttempt& attempt) {
  if (attempt.obstacle) {
    return attempt.obstacle->cause == Cause::wrong_architecture ? "another CPU" : "";
  }
  std::string first;
  for (const Problem& problem : attempt.process.problems) {
    const auto* library = std::get_if<MissingLibrary>(&problem.what);
    const auto* symbol = std::get_if<UndefinedSymbol>(&problem.what);
    if (library == nullptr && (symbol == nullptr || !symbol->version.empty())) {
      return "";
    }
    if (first.empty()) {
      first = library != nullptr ? library->name : demangle(symbol->name);
    }
  }
  return first;
}

/// Whether `package`, which lies under `top`, imports and loads native code of its own on the way.
bool imports_natively(const std::string& package, const fs::path& top, const PythonHost& python,
                      Loader& loader) {
  Importer importer(loader, python.installation, python.process);
  try {
    const ImportResult result = importer.import(package);
    return !result.failure && std::ranges::any_of(result.extensions, [&](ObjectId id) {
      return is_within(loader.root().real_path(importer.process().objects[id].path), top);
    });
  } catch (const Error&) {  // what cannot be followed is no reason
    return false;
  }
}

}  // namespace

bool is_folder_of_commands(const fs::path& folder) {
  return folder.filename() == "bin" || folder.filename() == "sbin";
}

std::string OptionalFiles::why_tolerated(const LoadAttempt& attempt) {
  if (attempt.obstacle) {
    return why_start_error_is_tolerated(attempt);
  }
  const Process& process = attempt.process;
  const bool is_library = attempt.verdict.kind == TargetVerdict::Kind::library;
  if (fails_only_by<CpuTooOld>(process) && contains_text(attempt.verdict.path, "/glibc-hwcaps/")) {
    return "the loader chooses it only on a CPU that is new enough";
  }
  if (lacks_only_driver(process)) {
    return "on a machine without a GPU, nothing needs to load it";
  }
  if (!fails_only_by<MissingLibrary>(process)) {
    return "";
  }
  return for_missing_.empty() && is_library ? why_part_is_optional(attempt.verdict.path)
                                            : for_missing_;
}

std::optional<Finding> OptionalFiles::note_if_unused_here(const LoadAttempt& attempt) {
  const fs::path path = attempt.verdict.path;
  const std::optional<fs::path> site = site_folder_above(path);
  const std::string absent = site ? absent_part(attempt) : "";
  if (!site || absent.empty() || attempt.verdict.kind != TargetVerdict::Kind::library) {
    return std::nullopt;
  }
  const bool is_for_absent_gpu =
      !attempt.obstacle && lacks_only_driver(attempt.process) &&
      !is_extension_module(path, *examiner_.loader().files().open(path)) && !has_nvidia_card();
  if (!is_for_absent_gpu && !is_opened_on_demand(path.lexically_relative(*site))) {
    return std::nullopt;
  }
  const std::string name = shown_path(path, examiner_.root());
  return Finding{
      .cause = Cause::missing_library,
      .subject = absent,
      .severity = Severity::note,
      .summary = "some optional parts are for hardware or software that is not here",
      .evidence = {{format("{} needs {}, and its package opens it only on demand", name, absent)}},
      .remedies = {
          {"if you need one of them, run `underpin why FILE` on it to see what is missing"}}};
}

bool OptionalFiles::has_nvidia_card() {
  if (!has_nvidia_card_) {
    const DriverState driver = observe_driver(examiner_.loader().environment());
    has_nvidia_card_ = driver.has_card || !driver.module_version.empty();
  }
  return *has_nvidia_card_;
}

std::string OptionalFiles::why_start_error_is_tolerated(const LoadAttempt& attempt) {
  const fs::path path = attempt.verdict.path;
  const Finding& obstacle = *attempt.obstacle;
  if (obstacle.cause == Cause::missing_interpreter && !contains(obstacle.subject, '/') &&
      !obstacle.subject.ends_with('\r')) {
    return "that depends on the PATH of the user who starts it";
  }
  const bool is_in_use = attempt.verdict.kind == TargetVerdict::Kind::library
                             ? is_extension_module(path, *examiner_.loader().files().open(path))
                             : is_folder_of_commands(path.parent_path());
  return is_in_use || path.parent_path() == top_ ? "" : "it may be here for other systems";
}

/// Numba has a module for TBB and PyArrow one for Flight, whether or not those are installed.
std::string OptionalFiles::why_part_is_optional(const fs::path& library) {
  const fs::path folder = library.parent_path();
  const auto [entry, is_new] = by_package_.try_emplace(folder);
  const std::optional<fs::path> site = is_new ? site_folder_above(folder) : std::nullopt;
  const PythonHost* python = site ? examiner_.hosts().python_for(library) : nullptr;
  if (python == nullptr || !examiner_.root().is_file(folder / "__init__.py")) {
    return entry->second;
  }
  const fs::path relative = folder.lexically_relative(*site);
  const std::string package = replace_all(relative.native(), "/", ".");
  if (imports_natively(package, *site / *relative.begin(), *python, examiner_.loader())) {
    entry->second = format("`import {}` works without it, so it may be an optional part", package);
  }
  return entry->second;
}

}  // namespace underpin
