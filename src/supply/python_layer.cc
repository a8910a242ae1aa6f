#include "supply/python_layer.h"

#include "loader/companions.h"
#include "python/site.h"
#include "system/probe_files.h"

namespace underpin {
namespace {

/// Old files must not show among those of a package, but a folder such as nvidia/ is shared.
bool is_one_package(const fs::path& folder) {
  std::error_code absent;
  const std::uint64_t size = fs::file_size(folder / "__init__.py", absent);
  return !absent && size > 0;
}

bool describes_environment(const std::string& name) {
  return name == "conda-meta" || name == "pyvenv.cfg" || name == "__pycache__" ||
         name.ends_with("-info") || name == "underpin";
}

/// conda keeps a package's libraries in lib/, and the package opens them through links. Where such
/// a link leads nowhere, a copy of it in the layer leads to the layer's library.
void copy_broken_links(const fs::path& draft, const fs::path& site) {
  Paths entries;
  for (const fs::path& folder : glob_under(site, "*/lib")) {
    for (const std::string& name : list_folder(folder)) {
      entries.push_back(folder / name);
    }
  }
  for (const fs::path& link : entries) {
    if (!fs::is_symlink(link) || is_file(link)) {
      continue;
    }
    const fs::path copy = site_in_layer(draft, site) / link.lexically_relative(site);
    if (const fs::path target = (copy.parent_path() / fs::read_symlink(link)).lexically_normal();
        is_within(target, draft) && is_file(target)) {
      make_folders(copy.parent_path());
      make_symlink_unless_taken(copy, fs::read_symlink(link));
    }
  }
}

void link_to_rest(const fs::path& own, const fs::path& below) {
  if (is_one_package(own)) {
    return;
  }
  for (const std::string& name : list_folder(below)) {
    if (!has_entry(own / name)) {
      if (!describes_environment(name)) {
        fs::create_symlink(below / name, own / name);
      }
    } else if (!fs::is_symlink(own / name) && is_folder(own / name)) {
      link_to_rest(own / name, below / name);
    }
  }
}

}  // namespace

fs::path site_in_layer(const fs::path& prefix, const fs::path& site) {
  return prefix / site.lexically_relative(prefix_of_site(site));
}

void complete_python_layer(const fs::path& draft, const fs::path& site) {
  const fs::path own_site = site_in_layer(draft, site);
  make_folders(own_site);
  if (is_folder(draft / "site-packages")) {  // where conda's packages of pure Python have it
    fs::copy(draft / "site-packages", own_site,
             fs::copy_options::recursive | fs::copy_options::copy_symlinks |
                 fs::copy_options::overwrite_existing);
    remove_tree(draft / "site-packages");
  }
  copy_broken_links(draft, site);
  const fs::path shown = draft / layer_site_folder;
  make_folders(shown);
  for (const std::string& name : list_folder(own_site)) {
    if (!name.starts_with('.') && name != "bin") {
      fs::create_symlink((own_site / name).lexically_relative(shown), shown / name);
    }
  }
  make_folders(draft / python_hook_folder);
  write_file(draft / python_hook_folder / "sitecustomize.py", probes::sitecustomize_script());
  write_file(draft / layer_base_file, site.native());
  link_to_rest(draft, prefix_of_site(site));
}

std::vector<LayerLibrary> libraries_to_expose(const fs::path& prefix, const fs::path& site) {
  std::vector<LayerLibrary> libraries;
  for (const fs::path path : libraries_under(prefix, Root())) {
    const fs::path below = prefix_of_site(site) / path.lexically_relative(prefix);
    const ElfFile file(path);
    const std::string name = path.filename();
    if (!is_within(real_path(path), real_path(prefix)) || file.defect()) {
      continue;
    }
    if (has_entry_point(file, name.substr(0, name.find('.')))) {
      return {};
    }
    const bool is_gone = !is_file(below);
    if ((is_gone || (file.soname() == name && fs::file_size(below) != fs::file_size(path))) &&
        path.parent_path().filename() != "stubs") {
      libraries.push_back({path, !is_gone});
    }
  }
  return libraries;
}

}  // namespace underpin
