#include "machine/site_software.h"

#include <deque>
#include <set>

#include "base/escape.h"
#include "base/pattern.h"
#include "base/version_range.h"
#include "machine/modulefile.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

constexpr std::size_t most_entries_in_a_tree = 20'000;
constexpr std::size_t most_module_trees = 200;
constexpr std::size_t longest_modulefile = 256'000;

/// A folder of modulefiles. In a hierarchy, it shows only once `parents` are loaded.
struct ModuleTree {
  fs::path top;
  Strings parents = {};
  fs::path to_use = {};  ///< what must first be added to MODULEPATH
};

bool is_hidden_entry(const fs::path& path) { return path.filename().native().starts_with('.'); }

/// Where Lmod's own layout keeps what a module in `tree` shows: under MODULEPATH_ROOT, in
/// Compiler/gcc/12 for gcc/12.2, and then in MPI/gcc/12/openmpi/4.1 for openmpi/4.1.6.
std::optional<fs::path> usual_tree_of(const fs::path& module, const ModuleTree& tree,
                                      const Environment& environment) {
  const fs::path root = environment.get("MODULEPATH_ROOT").value_or("");
  const fs::path compilers = root / "Compiler";
  const fs::path level = is_within(tree.top, compilers)
                             ? root / "MPI" / tree.top.lexically_relative(compilers)
                             : compilers;
  const std::string version = module.filename();
  for (const std::string& name : {version, leading_parts(version, 2), major_of(version)}) {
    if (fs::path top = level / module.parent_path() / name;
        root.is_absolute() && !name.empty() && is_folder(top)) {
      return top;
    }
  }
  return std::nullopt;
}

void add_module(const fs::path& file, const ModuleTree& tree, const Environment& environment,
                std::deque<ModuleTree>& trees, std::vector<Loadable>& found) {
  int unreadable = 0;
  const MappedFile content(file, unreadable);
  const std::string_view text = content.bytes().substr(0, longest_modulefile);
  const bool is_lua = file.extension() == ".lua";
  fs::path name = file.lexically_relative(tree.top);
  name = is_lua ? name.parent_path() / name.stem() : name;
  if (is_hidden_entry(file) || name.filename() == "default" || name.native().starts_with('-') ||
      (!is_lua && !contains_text(text.substr(0, text.find('\n')), "#%Module"))) {
    return;
  }
  Strings chain = tree.parents;
  chain.push_back(name);
  const ModuleFolders folders = folders_in_modulefile(text, name, environment);
  for (const fs::path& more : folders.of_modules) {
    trees.push_back({more, chain, tree.to_use});
  }
  if (const auto usual =
          folders.has_unread_modules ? usual_tree_of(name, tree, environment) : std::nullopt) {
    trees.push_back({*usual, chain, tree.to_use});
  }
  const std::string use =
      tree.to_use.empty() ? "" : shell_join({"module", "use", tree.to_use}) + " && ";
  found.push_back({Loadable::Kind::module, name, format("{}module load {}", use, shell_join(chain)),
                   folders.of_software});
}

void add_modules(const Environment& environment, std::vector<Loadable>& found) {
  std::deque<ModuleTree> trees;
  for (const fs::path& top : environment.path_list("MODULEPATH")) {
    trees.push_back({top});
  }
  if (const fs::path root = environment.get("MODULEPATH_ROOT").value_or(""); root.is_absolute()) {
    for (const char* name : {"Linux", "Core"}) {
      trees.push_back({root / name, {}, root / name});
    }
  }
  for (std::set<fs::path> seen; !trees.empty() && seen.size() < most_module_trees;
       trees.pop_front()) {
    const ModuleTree tree = trees.front();
    if (seen.insert(real_path(tree.top)).second) {
      walk_files(tree.top, most_entries_in_a_tree, std::not_fn(is_hidden_entry),
                 [&](const fs::path& file) { add_module(file, tree, environment, trees, found); });
    }
  }
}

/// The default tree of each Spack, and those that its configuration names.
Paths spack_install_trees(const Environment& environment) {
  static const Pattern setting(R"((?m)^\s*(?:root|install_tree):[ \t]*["']?([/~$][^\s"'#]*))");
  const fs::path home = environment.home().value_or("/nonexistent");
  Paths spacks = {home / "spack", "/opt/spack"};
  if (const auto program = environment.find_program("spack")) {
    spacks.insert(spacks.begin(), real_path(*program).parent_path().parent_path());
  }
  if (const auto root = environment.get("SPACK_ROOT")) {
    spacks.insert(spacks.begin(), *root);
  }
  Paths trees;
  for (const fs::path& spack : spacks) {
    append_once(trees, real_path(spack / "opt/spack"));
    for (const fs::path& scope : Paths{home / ".spack", spack / "etc/spack", "/etc/spack"}) {
      for (const char* file : {"config.yaml", "upstreams.yaml"}) {
        int absent = 0;
        for (std::string tree : setting.find_all(MappedFile(scope / file, absent).bytes())) {
          tree = tree.starts_with('~') ? home.native() + tree.substr(1) : tree;
          tree = replace_all(replace_all(tree, "$spack", spack.native()), "$HOME", home.native());
          append_once(trees,
                      real_path(replace_all(tree, "$user", environment.get("USER").value_or(""))));
        }
      }
    }
  }
  return trees;
}

/// A prefix has a .spack folder, and by default is called NAME-VERSION-HASH.
void add_spack_packages(const fs::path& tree, std::vector<Loadable>& found) {
  static const Pattern default_name(
      R"(^(?P<name>\w.*?)-(?P<version>\d[\w.-]*|\w+)-(?P<hash>[a-z2-7]{7})[a-z2-7]{25}$)");
  const auto enter = [&](const fs::path& folder) {
    if (!is_folder(folder / ".spack")) {
      return !is_hidden_entry(folder);
    }
    Loadable package{Loadable::Kind::spack, folder.filename(), "", {folder}};
    if (auto part = default_name.match(package.name)) {
      package.name = format("{}@{}/{}", (*part)["name"], (*part)["version"], (*part)["hash"]);
      package.load_command = format("spack load /{}", (*part)["hash"]);
    }
    found.push_back(std::move(package));
    return false;
  };
  walk_files(tree, most_entries_in_a_tree, enter, [](const fs::path&) {});
}

}  // namespace

std::vector<Loadable> find_loadables(const Environment& environment) {
  std::vector<Loadable> found;
  add_modules(environment, found);
  for (const fs::path& tree : spack_install_trees(environment)) {
    add_spack_packages(tree, found);
  }
  return found;
}

}  // namespace underpin
