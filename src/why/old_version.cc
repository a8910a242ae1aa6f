// A symbol version that is missing: what it stands for, which copy won, and whether another would
// do.

#include "base/escape.h"
#include "knowledge/libraries.h"
#include "why/load_context.h"

namespace underpin {
namespace {

constexpr std::size_t most_copies_compared = 4;

/// The release that a version came with, such as "GCC 12.1.0"; empty if that is not known.
std::string release_of(const std::string& version) {
  const std::string series = series_of(version);
  const std::string number = version.substr(series.size());
  if (series == "GLIBC_" || series == "GCC_") {
    return (series == "GCC_" ? "GCC " : "glibc ") + number;
  }
  if (version == "GLIBC_ABI_DT_RELR") {
    return "glibc 2.36";
  }
  const std::optional<std::string> gcc = first_gcc_with(version);
  return gcc ? "GCC " + *gcc : "";
}

std::string with_release(const std::string& version) {
  const std::string release = release_of(version);
  return release.empty() ? version : format("{} ({})", version, release);
}

Strings other_versions_missing(const Process& process, const MissingVersion& first) {
  std::set<std::string> others;
  for (const Problem& problem : process.problems) {
    const auto* missing = std::get_if<MissingVersion>(&problem.what);
    if (missing != nullptr && missing->library == first.library &&
        missing->version != first.version) {
      others.insert(missing->version);
    }
  }
  Strings newest_first(others.begin(), others.end());
  std::ranges::sort(newest_first, [](auto& one, auto& other) { return version_less(other, one); });
  std::ranges::transform(newest_first, newest_first.begin(), with_release);
  return newest_first;
}

void describe_winner(Finding& finding, const LoadContext& context, ObjectId user,
                     ObjectId provider) {
  finding.observe("the copy in use is " + context.provenance(provider));
  const Object& winner = context.process.objects[provider];
  if (winner.loaded_by && winner.loaded_by != user && winner.rule != Rule::preload &&
      !context.process.objects[*winner.loaded_by].path.empty()) {
    finding.observe(format("it was loaded first, for {}, and the whole process uses that copy",
                           context.name_of(*winner.loaded_by)));
  }
  const std::string newest = winner.file->versions().newest_of(series_of(finding.subject));
  if (!newest.empty()) {
    finding.observe("its newest version is " + with_release(newest));
  }
}

std::optional<fs::path> find_newer_copy(Finding& finding, const LoadContext& context, ObjectId user,
                                        const MissingVersion& missing) {
  std::size_t named = 0;
  for (const fs::path& copy : context.other_copies(user, missing.library)) {
    const ElfFile& file = *context.loader.files().open(copy);
    if (&file == &context.process.file(*missing.provider) ||
        file.architecture() != context.process.glibc->architecture) {
      continue;
    }
    const std::optional<std::string> objection = context.objection(copy, user);
    if (!objection && file.versions().defines(missing.version)) {
      finding.observe(format("{} has {}, but the loader finds another copy first",
                             context.shown(copy), missing.version));
      return copy;
    }
    if (++named <= most_copies_compared) {
      finding.observe(format("{} {}", context.shown(copy), objection.value_or("has no versions")));
    }
  }
  finding.observe("no copy that is new enough was found in the usual places");
  return std::nullopt;
}

/// The loader and the C library only work as a pair, so no other copy can be used.
void advise_on_glibc(Finding& finding, const LoadContext& context, ObjectId user,
                     ObjectId provider) {
  const Object& winner = context.process.objects[provider];
  if (winner.rule == Rule::library_path) {
    finding.remedies.push_back(
        {format("remove {} from LD_LIBRARY_PATH: it contains part of a C library",
                context.shown(winner.origin))});
  }
  finding.remedies.push_back(
      {format("rebuild {} on this system, use a build for an older system, or use a container",
              context.name_of(user))});
  finding.avoid.emplace_back(
      "do not put a newer glibc into /usr or on LD_LIBRARY_PATH: even the shell may stop working");
}

void advise_on_library(Finding& finding, const LoadContext& context, ObjectId user,
                       const MissingVersion& missing) {
  const Object& winner = context.process.objects[*missing.provider];
  const std::optional<fs::path> newer = find_newer_copy(finding, context, user, missing);
  if (newer && (winner.rule == Rule::library_path || winner.rule == Rule::preload)) {
    finding.remedies.push_back(
        {format("remove {} from {}",
                context.shown(winner.rule == Rule::preload ? winner.path : winner.origin),
                rule_names.of(winner.rule))});
  }
  if (newer && !context.process.secure && winner.rule != Rule::preload &&
      newer->native().find_first_of(" :$") == std::string::npos) {
    finding.remedies.push_back(context.preload(*newer));
  }
  const fs::path prefix = context.root().real_path(winner.origin).parent_path();
  const std::optional<std::string> gcc = first_gcc_with(missing.version);
  if (gcc && context.root().is_folder(prefix / "conda-meta")) {
    finding.remedies.push_back({"to fix this permanently, update the environment's own copy",
                                shell_join({"conda", "install", "-p", prefix, "-c", "conda-forge",
                                            "libstdcxx-ng>=" + *gcc})});
  } else {
    finding.remedies.push_back({format(
        "to fix this permanently, install a newer {}, or rebuild {} against the copy in use",
        missing.library, context.name_of(user))});
  }
  if (gcc) {
    finding.avoid.emplace_back(
        "do not copy a newer libstdc++ over the system's: every C++ program depends on it");
  }
}

}  // namespace

Finding finding_for(const LoadContext& context, ObjectId user, const MissingVersion& missing) {
  Finding finding{Cause::symbol_version_missing, missing.version, Severity::error,
                  format("{} lacks version {}", missing.library, with_release(missing.version))};
  finding.observe(context.needed_by(user));
  if (const Strings others = other_versions_missing(context.process, missing); !others.empty()) {
    finding.observe("also missing: " + join_first(others, most_copies_compared));
  }
  if (!missing.provider) {
    finding.observe(format("nothing in the process is called {}", missing.library));
    finding.remedies.push_back(
        {format("link {} again: its list of libraries has been edited", context.name_of(user))});
    return finding;
  }
  describe_winner(finding, context, user, *missing.provider);
  if (context.process.file(*missing.provider).versions().defined().empty()) {
    finding.observe(
        "it defines no versions at all, so it is not the build that was used for linking");
  }
  if (missing.version.starts_with("GLIBC_")) {
    advise_on_glibc(finding, context, user, *missing.provider);
  } else {
    advise_on_library(finding, context, user, missing);
  }
  return finding;
}

}  // namespace underpin
