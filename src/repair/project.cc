#include "repair/project.h"

#include "repair/activation.h"
#include "repair/repairs_file.h"
#include "repair/used_entries.h"
#include "system/hash.h"
#include "system/lock.h"

namespace underpin {
namespace {

constexpr std::uint64_t largest_repairs_file = 8'000'000;
constexpr std::size_t most_project_entries = 2'000'000;

bool is_repository(const fs::path& folder) {
  return has_entry(folder / ".git") || has_entry(folder / ".hg") || has_entry(folder / ".svn");
}

/// The home folder and those above it, and one such as /tmp that everyone may write to.
bool holds_many_projects(const fs::path& folder) {
  const std::optional<fs::path> home = Environment::of_this_process().home();
  std::error_code unreadable;
  const fs::perms shared = fs::perms::sticky_bit | fs::perms::others_write;
  return !folder.has_relative_path() || (home && is_within(real_path(*home), folder)) ||
         (fs::status(folder, unreadable).permissions() & shared) == shared;
}

/// The folder and those above it that may be its project, nearest first.
Paths possible_roots(fs::path folder) {
  Paths roots = {folder};
  while (!is_repository(folder) && !holds_many_projects(folder) &&
         !holds_many_projects(folder.parent_path())) {
    roots.push_back(folder = folder.parent_path());
  }
  return roots;
}

/// The file names a Python environment inside the project by a relative path, so that a colleague's
/// is found too.
void change_python_paths(Layers& layers, const std::function<fs::path(const fs::path&)>& change) {
  for (Layer& layer : layers) {
    if (!layer.effects.site.empty()) {
      layer.effects.python = change(layer.effects.python);
      layer.effects.site = change(layer.effects.site);
    }
  }
}

}  // namespace

Project Project::around_here() { return around(fs::current_path()); }

Project Project::around(const fs::path& folder) {
  for (const fs::path& root : possible_roots(folder)) {
    if (Project project(root); is_file(project.repairs_file())) {
      return project;
    }
  }
  return Project(folder);
}

/// A repository within a repository or a build folder is built with it, as a submodule is.
void Project::visit_files(const fs::path& top, const std::function<void(const fs::path&)>& visit) {
  const bool has_no_subfolders = holds_many_projects(top);
  const bool is_in_repository = is_repository(possible_roots(top).back());
  const auto is_in_build_folder = [&](fs::path folder) {
    while (folder != top && !is_file(folder.parent_path() / "CMakeCache.txt")) {
      folder = folder.parent_path();
    }
    return folder != top;
  };
  const auto belongs = [&](const fs::path& folder) {
    const std::string name = folder.filename();
    return !has_no_subfolders && (!name.starts_with('.') || name == ".libs") &&
           !is_file(Project(folder).repairs_file()) &&
           (is_in_repository || !is_repository(folder) || is_in_build_folder(folder));
  };
  walk_files(top, most_project_entries, belongs, visit);
}

Layers Project::layers() const {
  const fs::path file = repairs_file();
  Layers layers = is_file(file)
                      ? parse_repairs(read_file(file, largest_repairs_file), file.native())
                      : Layers();
  change_python_paths(layers, [&](const fs::path& path) { return root_ / path; });
  return layers;
}

bool Project::can_change() const {
  const fs::path folder = repairs_file().parent_path();
  return is_writable(is_folder(folder) ? folder : root_);
}

void Project::change(const std::function<void(Layers&)>& edit) const {
  const fs::path folder = repairs_file().parent_path();
  const FileLock lock(folder / "lock");
  Layers edited = layers();
  edit(edited);
  if (edited.empty()) {
    for (const fs::path& path : {repairs_file(), folder / ".gitignore", lock.path()}) {
      fs::remove(path);
    }
    std::error_code has_other_files;
    fs::remove(folder, has_other_files);
    return;
  }
  change_python_paths(edited, [&](const fs::path& path) {
    return is_within(path, root_) ? path.lexically_relative(root_) : path;
  });
  const std::string text = serialise_repairs(edited);
  try {
    parse_repairs(text, repairs_file().native());
  } catch (const Error&) {
    throw Error("the repair cannot be recorded, because one of its paths is not UTF-8");
  }
  if (!has_entry(folder / ".gitignore") && !has_entry(repairs_file())) {
    write_file(folder / ".gitignore", "*\n");
  }
  write_file(repairs_file(), text);
}

void Project::share() const {
  write_file(repairs_file().parent_path() / ".gitignore", "*\n!.gitignore\n!repairs.toml\n");
}

void Project::record(const Layers& repairs, const Environment& environment) const {
  if (repairs.empty()) {
    return;
  }
  for (const Layer& layer : repairs) {
    approve(layer, environment);
  }
  change([&](Layers& layers) {
    for (const Layer& layer : repairs) {
      std::erase_if(layers, [&](const Layer& old) {
        const bool is_superseded = old.code == layer.code && old.subject == layer.subject &&
                                   !is_available(old, environment);
        return old.id == layer.id || is_superseded;
      });
      layers.push_back(layer);
    }
  });
  hold_store_entries(*this, environment);
}

std::vector<Project> Project::all_known(const Environment& environment) {
  constexpr std::uint64_t longest_path = 8192;
  std::vector<Project> projects;
  for (const fs::path& approval : glob_under(environment.state_folder(), "approved/v1/*")) {
    const std::string line = read_file(approval, longest_path);
    const Project project(line.substr(0, line.rfind('\n')));
    if (project.root().is_absolute() &&
        std::ranges::count(projects, project.root(), &Project::root) == 0) {
      projects.push_back(project);
    }
  }
  return projects;
}

bool Project::is_approved(const Layer& layer, const Environment& environment) const {
  return is_file(approval_file(layer, environment));
}

void Project::approve(const Layer& layer, const Environment& environment) const {
  const fs::path file = approval_file(layer, environment);
  make_folders(file.parent_path());
  write_file(file, format("{}\n", root_));
}

fs::path Project::approval_file(const Layer& layer, const Environment& environment) const {
  return environment.state_folder() / "approved/v1" / sha256(effect_hash(layer) + root_.native());
}

}  // namespace underpin
