// Why no file was found for a soname: where the loader looked, and what it did not look at.

#include "base/escape.h"
#include "diagnose/supply.h"
#include "knowledge/libraries.h"
#include "knowledge/mpi.h"
#include "knowledge/providers.h"
#include "loader/ld_conf.h"
#include "loader/search.h"
#include "machine/copies.h"
#include "machine/library_identity.h"
#include "machine/mpi_abi.h"
#include "python/site.h"
#include "why/hosts.h"
#include "why/load_context.h"

namespace underpin {
namespace {

constexpr std::size_t most_folders_named = 40;
constexpr std::size_t most_copies_named = 5;

/// A folder with more is a whole installation, which on LD_LIBRARY_PATH would hide other libraries.
constexpr std::size_t most_libraries_in_a_narrow_folder = 8;

void name_other_users(Finding& finding, const LoadContext& context, ObjectId first) {
  Strings others;
  for (const Problem& problem : context.process.problems) {
    const auto* missing = std::get_if<MissingLibrary>(&problem.what);
    if (missing != nullptr && missing->name == finding.subject && problem.needed_by != first) {
      others.push_back(context.name_of(problem.needed_by));
    }
  }
  if (!others.empty()) {
    finding.observe("also needed by " + join_first(others, 3));
  }
}

void describe_search(Finding& finding, const LoadContext& context, const MissingLibrary& missing) {
  Strings dangling;
  for (const SearchStep& step : *missing.searched) {
    Strings folders;
    for (const std::string& folder : step.folders) {
      const fs::path path = fs::path(folder) / missing.name;
      const bool is_noted = step.rule != Rule::default_folder && !context.root().is_folder(folder);
      append_once(folders, format("{}{}{}", context.root().tidy(folder),
                                  folder.starts_with('/') ? "" : " (from the working directory)",
                                  is_noted ? " (absent)" : ""));
      if (const auto target = context.root().link_target(path);
          target && !context.root().is_file(path)) {
        append_once(dangling, format("{} is a symlink to {}, which leads nowhere",
                                     context.shown(path), *target));
      }
    }
    finding.observe(format("searched {}{}{}", context.rule_text(step.rule, step.owner),
                           folders.empty() ? "" : ": ", join_first(folders, most_folders_named)));
  }
  std::ranges::for_each(dangling, [&](const std::string& line) { finding.observe(line); });
}

void describe_passed_over(Finding& finding, const LoadContext& context,
                          const MissingLibrary& missing) {
  for (const Candidate& candidate : missing.passed_over) {
    const std::string path = context.shown(candidate.path);
    if (const std::optional<Architecture>& other = candidate.file->architecture()) {
      finding.cause = Cause::wrong_architecture;
      finding.summary =
          format("{} is needed for {}, and the copy on the search path is for {}", missing.name,
                 context.process.glibc->architecture.name(), other->name());
      finding.observe(format("{} is built for {}, so it is passed over", path, other->name()));
    } else if (candidate.file->open_error() == ENOENT) {
      finding.observe(format("ld.so.cache lists {}, which is gone", path));
    } else {
      finding.observe(os_error("open", path, candidate.file->open_error()).what());
    }
  }
}

bool holds_folder(const Strings& folders, const fs::path& folder, const Root& root) {
  const fs::path real = root.real_path(folder);
  return std::ranges::any_of(folders, [&](const auto& one) { return root.real_path(one) == real; });
}

/// A search path of the process that names `folder` and has no say in this search.
std::optional<std::string> unheeded_search_path(const LoadContext& context, ObjectId user,
                                                const fs::path& folder) {
  const Process& process = context.process;
  const auto names_it = [&](ObjectId owner, std::optional<std::string_view> list) {
    return holds_folder(tokens_of(process, owner).expand_list(list.value_or(""), ":"), folder,
                        context.root());
  };
  for (std::optional<ObjectId> owner = user; owner; owner = process.objects[*owner].loaded_by) {
    const ElfFile& file = process.file(*owner);
    if (*owner != user && names_it(*owner, file.runpath())) {
      return format("is on the RUNPATH of {}, which serves that file's own needs alone",
                    context.name_of(*owner));
    }
    if ((file.runpath() || process.file(user).runpath()) && names_it(*owner, file.rpath())) {
      return format("is on the RPATH of {}, which the RUNPATH of {} turns off",
                    context.name_of(*owner), context.name_of(file.runpath() ? *owner : user));
    }
  }
  if (process.secure && names_it(0, context.loader.environment().get("LD_LIBRARY_PATH"))) {
    return "is on LD_LIBRARY_PATH, which a set-uid program ignores";
  }
  if (process.file(user).has_flag(DF_1_NODEFLIB) &&
      holds_folder(process.glibc->default_folders, folder, context.root())) {
    return format("is in a default folder, and {} was linked with -z nodefaultlib",
                  context.name_of(user));
  }
  return std::nullopt;
}

/// The framework whose package has `folder`; null for any other folder.
const Framework* framework_with(const fs::path& folder) {
  const std::optional<fs::path> site = site_folder_above(folder);
  for (const Framework& framework : known_frameworks()) {
    if (site && is_within(folder, *site / framework.name)) {
      return &framework;
    }
  }
  return nullptr;
}

void offer_copy(Finding& finding, const LoadContext& context, ObjectId user, const fs::path& copy) {
  const fs::path folder = copy.parent_path();
  const fs::path path = context.process.objects[user].path;
  if (const Framework* framework = framework_with(folder);
      framework != nullptr && framework != framework_with(path) &&
      is_extension_module(path, context.process.file(user))) {
    finding.remedies.push_back({format("import {} first, which loads it", framework->name)});
  }
  std::set<std::string> stems;
  for (const std::string& name : context.root().list_folder(folder)) {
    stems.insert(library_stem(name));
  }
  stems.erase("");
  const std::optional<fs::path> site = site_folder_above(folder);
  const bool is_in_wheel = site && site->extension() == ".whl";
  // Search paths have no way to quote these.
  if (!context.process.secure && !is_in_wheel &&
      folder.native().find_first_of(":;$") == std::string::npos) {
    if (stems.size() <= most_libraries_in_a_narrow_folder) {
      finding.remedies.push_back({format("put {} on the library path", context.shown(folder)),
                                  shell_append("LD_LIBRARY_PATH", folder.native())});
    } else if (context.loader.files().open(copy)->soname() == finding.subject &&
               !contains(copy.native(), ' ')) {
      finding.remedies.push_back(context.preload(copy));
    }
  }
  if (!path.empty()) {
    // Packages are built in one place and installed in another.
    const fs::path origin = context.root().real_path(path).parent_path();
    const fs::path entry = site && site == site_folder_above(origin)
                               ? "$ORIGIN" / folder.lexically_relative(origin)
                               : folder;
    finding.remedies.push_back({format("for good, link {} with {}", context.name_of(user),
                                       shell_quote("-Wl,-rpath," + entry.native()))});
  }
}

void describe_misspellings(Finding& finding, const LoadContext& context, const fs::path& folder) {
  const Environment& environment = context.loader.environment();
  for (const Misspelling& slip : find_misspellings(environment, "LD_LIBRARY_PATH")) {
    if (holds_folder({slip.folders.begin(), slip.folders.end()}, folder, context.root())) {
      report_misspelling(finding, slip, environment);
    }
  }
}

/// Returns whether one of the copies would do.
bool describe_copies(Finding& finding, const LoadContext& context, ObjectId user,
                     const MissingLibrary& missing) {
  Paths copies = context.index.copies(missing.name, context.process.objects[user].path);
  std::erase_if(copies, [&](const fs::path& copy) {
    return std::ranges::count(missing.passed_over, context.loader.files().open(copy),
                              &Candidate::file) > 0 &&
           context.loader.files().open(copy)->architecture();
  });
  std::ranges::stable_partition(
      copies, [&](const fs::path& copy) { return !context.objection(copy, missing.name); });
  copies.resize(std::min(copies.size(), most_copies_named));
  bool is_cache_old = false;
  for (const fs::path& copy : copies) {
    const std::optional<std::string> objection = context.objection(copy, missing.name);
    std::optional<std::string> reason =
        objection ? objection : unheeded_search_path(context, user, copy.parent_path());
    if (!reason && contains(configured_folders(context.root()),
                            context.root().real_path(copy.parent_path()))) {
      reason = "is in a folder of /etc/ld.so.conf, but not in ld.so.cache";
      if (!std::exchange(is_cache_old, true)) {
        finding.remedies.push_back({"bring the loader's cache up to date",
                                    context.root().is_this_machine() ? "sudo ldconfig" : "ldconfig",
                                    true});
      }
    }
    finding.observe(format("{} {}", context.shown(copy),
                           reason.value_or("is here, in a folder that is not searched")));
    if (!objection && copy == copies.front()) {
      offer_copy(finding, context, user, copy);
      describe_misspellings(finding, context, copy.parent_path());
    }
  }
  return !copies.empty() && !context.objection(copies.front(), missing.name);
}

void describe_other_versions(Finding& finding, const LoadContext& context, ObjectId user) {
  const std::string& name = finding.subject;
  const Paths others = context.index.other_versions(name, context.process.objects[user].path);
  for (const fs::path& other : others) {
    if (context.loader.files().open(other)->soname() == name && !context.objection(other, name)) {
      finding.observe(
          format("{} has this soname, but the loader goes by file names", context.shown(other)));
      finding.remedies.push_back(
          {"give it the link that ldconfig would",
           shell_join({"ln", "-sf", "--", other.filename(), other.parent_path() / name})});
      return;
    }
  }
  const auto another = std::ranges::find_if(others, [&](const fs::path& other) {
    return is_another_abi(context.loader.files().open(other)->soname(), name);
  });
  if (another != others.end()) {
    finding.observe(format("{} is here, which is another ABI", context.shown(*another)));
    finding.avoid.push_back(
        format("do not link {} to {}: it may load, and then crash or miscompute", name,
               another->filename()));
  }
}

void describe_mpi(Finding& finding, const ElfFile& user) {
  const std::vector<MpiLibrary> meanings = mpi_meanings(finding.subject);
  const MpiAbi wanted = meanings.size() > 1 ? mpi_abi_wanted_by(user) : MpiAbi();
  for (const MpiLibrary& meaning : meanings) {
    if (meanings.size() == 1) {
      finding.observe(format("{} is from {}", finding.subject, meaning.releases));
    } else if (meaning.abi == wanted.name) {
      finding.observe(
          format("{}, so it wants the {} ABI: {}", wanted.reason, meaning.abi, meaning.releases));
    }
  }
}

void advise_installing(Finding& finding, const LoadContext& context) {
  const Provider provider = provider_of({Need::Kind::library, finding.subject});
  if (provider.is_advice_only()) {
    finding.cause = provider.cause.value_or(finding.cause);
    finding.remedies.push_back({provider.advice});
  } else if (finding.subject.starts_with("libc.musl-")) {
    finding.remedies.push_back({"it is built for musl, as on Alpine: use a build for glibc"});
  } else if (finding.remedies.empty()) {
    finding.remedies.push_back({format(
        "install the {} package that has {}{}", context.process.glibc->architecture.name(),
        finding.subject,
        context.root().is_this_machine() ? "; `underpin fix` looks for one without root" : "")});
  }
}

}  // namespace

Finding finding_for(const LoadContext& context, ObjectId user, const MissingLibrary& missing) {
  const bool is_path = contains(missing.name, '/');
  Finding finding{Cause::missing_library, missing.name, Severity::error,
                  format("{} is needed {}", missing.name,
                         is_path ? "by that path, and there is no such file"
                                 : "and no copy is on the search path")};
  finding.observe(context.needed_by(user));
  name_other_users(finding, context, user);
  describe_search(finding, context, missing);
  describe_passed_over(finding, context, missing);
  if (is_path) {
    finding.observe(
        "a name with a slash is not searched for; a relative one starts at the "
        "working directory");
    finding.remedies.push_back(
        {"put the file there, or give the library a soname and link against it again"});
    return finding;
  }
  describe_mpi(finding, context.process.file(user));
  if (!describe_copies(finding, context, user, missing)) {
    describe_other_versions(finding, context, user);
    advise_installing(finding, context);
  }
  return finding;
}

}  // namespace underpin
