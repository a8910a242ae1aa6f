// Why no file was found for a soname: where the loader looked, and what it did not look at.

#include "base/escape.h"
#include "knowledge/libraries.h"
#include "loader/ld_conf.h"
#include "loader/search.h"
#include "python/site.h"
#include "why/hosts.h"
#include "why/load_context.h"
#include "why/old_kernel.h"

namespace underpin {
namespace {

constexpr std::size_t most_folders_named = 40;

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
                                  is_noted ? " (does not exist)" : ""));
      if (const auto target = context.root().link_target(path);
          target && !context.root().is_file(path)) {
        append_once(dangling, format("{} is a symlink to {}, which does not exist",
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
    if (context.process.glibc->refuses_abi_tag(*candidate.file)) {
      continue;
    }
    if (const std::optional<Architecture>& other = candidate.file->architecture()) {
      finding.cause = Cause::wrong_architecture;
      finding.summary =
          format("{} is needed for {}, and the copy on the search path is for {}", missing.name,
                 context.process.glibc->architecture.name(), other->name());
      finding.observe(format("{} is built for {}, so it is skipped", path, other->name()));
    } else if (candidate.file->open_error() == ENOENT) {
      finding.observe(format("ld.so.cache lists {}, which no longer exists", path));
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
      return format(
          "is on the RUNPATH of {}, which applies only to that file's direct dependencies",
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

bool is_in_configured_folder(const Copy& copy, const Root& root) {
  return contains(configured_folders(root), root.real_path(copy.folder));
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

/// What makes the search find the copy without a variable.
void advise_on_copy(Finding& finding, const LoadContext& context, ObjectId user, const Copy& copy) {
  const fs::path path = context.process.objects[user].path;
  const bool has_permanent_fix = std::ranges::any_of(finding.remedies, &Remedy::is_advice);
  const std::optional<fs::path> site = site_folder_above(copy.folder);
  if (site && site->extension() == ".whl") {  // no variable can name a folder in an archive
    std::erase_if(finding.remedies, std::not_fn(&Remedy::is_advice));
  }
  for (Remedy& remedy : finding.remedies) {
    if (const auto* use = std::get_if<UseCopy>(&remedy.action);
        use != nullptr && remedy.command.empty()) {
      remedy = context.preload(use->folder / copy.file_name);
    }
  }
  if (const Framework* framework = framework_with(copy.folder);
      framework != nullptr && framework != framework_with(path) &&
      is_extension_module(path, context.process.file(user))) {
    finding.remedies.insert(finding.remedies.begin(),
                            {format("import {} first, which loads it", framework->name)});
  }
  if (is_in_configured_folder(copy, context.root())) {
    finding.remedies.insert(
        finding.remedies.begin(),
        {"update the loader's cache",
         context.root().is_this_machine() ? "sudo ldconfig" : "ldconfig", true});
  } else if (!path.empty() && !has_permanent_fix && !is_in_store(copy.folder)) {
    // Packages are built in one place and installed in another.
    const fs::path origin = context.root().real_path(path).parent_path();
    const fs::path entry = site && site == site_folder_above(origin)
                               ? "$ORIGIN" / copy.folder.lexically_relative(origin)
                               : copy.folder;
    finding.remedies.push_back(
        {format("to fix this permanently, link {} with {}", context.name_of(user),
                shell_quote("-Wl,-rpath," + entry.native()))});
  }
}

}  // namespace

Finding finding_for(const LoadContext& context, ObjectId user, const MissingLibrary& missing) {
  return explain_missing_library(context, user, missing, context.need_of(user, missing.name));
}

Finding explain_missing_library(const LoadContext& context, ObjectId user,
                                const MissingLibrary& missing, Need need) {
  const bool is_path = contains(missing.name, '/');
  Finding finding{Cause::missing_library, missing.name, Severity::error,
                  format("{} is needed {}", missing.name,
                         is_path ? "by that path, and there is no such file"
                                 : "and no copy is on the search path")};
  finding.observe(context.needed_by(user));
  name_other_users(finding, context, user);
  describe_search(finding, context, missing);
  describe_passed_over(finding, context, missing);
  if (blame_abi_tag(finding, context, missing)) {
    return finding;
  }
  if (is_path) {
    finding.observe(
        "a name with a slash is not searched for; a relative path starts at the working directory");
    finding.remedies.push_back(
        {"put the file there, or give the library a soname and link against it again"});
    return finding;
  }
  need.ignores_variables = context.process.secure;
  const Copies fitting = context.supplier.offer_library(finding, need, [&](const Copy& copy) {
    std::optional<std::string> reason = unheeded_search_path(context, user, copy.folder);
    if (!reason && is_in_configured_folder(copy, context.root())) {
      reason = "is in a folder of /etc/ld.so.conf, but not in ld.so.cache";
    }
    return reason;
  });
  if (!fitting.empty()) {
    advise_on_copy(finding, context, user, fitting.front());
  }
  return finding;
}

}  // namespace underpin
