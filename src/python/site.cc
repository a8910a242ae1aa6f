#include "python/site.h"

#include "python/editable.h"

namespace underpin {
namespace {

constexpr std::uint64_t most_site_file_bytes = 1'000'000;

/// `code` is what follows `import` in a .pth file, or MODULE:FUNCTION in a .start file.
void add_hook(PythonInstallation& python, std::string_view code, const fs::path& site,
              const Root& root) {
  const std::string_view module = trim(code.substr(0, code.find_first_of(";:")));
  if (!contains_text(module, "editable") ||
      !read_editable_hook(python.editable, site / format("{}.py", module), root)) {
    python.hooks.emplace_back(code);
  }
}

std::string read_site_file(const fs::path& file, const Root& root) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  const std::string text = root.read(file, most_site_file_bytes).value_or("");
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

void read_start_file(PythonInstallation& python, const fs::path& file, const Root& root) {
  const std::string text = read_site_file(file, root);
  for (const std::string_view line : split(text, "\n")) {
    if (contains(line, ':') && !trim(line).starts_with('#')) {
      add_hook(python, line, file.parent_path(), root);
    }
  }
}

void read_pth_file(PythonInstallation& python, const fs::path& file, const Root& root) {
  const std::string text = read_site_file(file, root);
  for (const std::string_view raw : split(text, "\n")) {
    const std::string_view line = trim(raw);
    if (line.starts_with("import ") || line.starts_with("import\t")) {
      add_hook(python, line.substr(line.find_first_of(" \t")), file.parent_path(), root);
    } else if (!line.empty() && !line.starts_with('#') &&
               (root.is_folder(file.parent_path() / line) ||
                root.is_file(file.parent_path() / line))) {
      append_once(python.search_path, (file.parent_path() / line).lexically_normal());
    }
  }
}

void add_site_folder(PythonInstallation& python, const fs::path& folder, const Root& root) {
  const auto is_same = [&](const fs::path& known) {
    return root.real_path(known) == root.real_path(folder);
  };
  if (!root.is_folder(folder) || std::ranges::any_of(python.site_folders, is_same)) {
    return;
  }
  python.site_folders.push_back(folder);
  append_once(python.search_path, folder);
  for (const std::string& name : root.list_folder(folder)) {
    if (name.ends_with(".pth")) {
      read_pth_file(python, folder / name, root);
    } else if (name.ends_with(".start") && python.abi >= python_3_15) {
      read_start_file(python, folder / name, root);
    }
  }
}

}  // namespace

void add_site_folders_under(PythonInstallation& python, const fs::path& prefix, const Root& root) {
  // Fedora and its kin keep extension modules in lib64, and pure Python in lib.
  for (const fs::path& lib : {python.standard_library.parent_path().filename(), fs::path("lib")}) {
    add_site_folder(python, prefix / lib / python.standard_library.filename() / "site-packages",
                    root);
  }
}

std::optional<fs::path> site_folder_above(const fs::path& path) {
  for (fs::path folder = path; folder.has_relative_path(); folder = folder.parent_path()) {
    if (folder.filename() == "site-packages" || folder.filename() == "dist-packages" ||
        folder.extension() == ".whl") {
      return folder;
    }
  }
  return std::nullopt;
}

void add_system_site_folders(PythonInstallation& python, const Root& root) {
  const fs::path version = python.standard_library.filename();
  const fs::path prefix = python.standard_library.parent_path().parent_path();
  const std::string site_module =
      root.read(python.standard_library / "site.py", most_site_file_bytes).value_or("");
  if (contains_text(site_module, "dist-packages")) {  // Debian's
    for (const fs::path& folder :
         {"local/lib" / version, fs::path("lib/python3"), "lib" / version}) {
      add_site_folder(python, prefix / folder / "dist-packages", root);
    }
    return;
  }
  if (contains_text(site_module, "RPM_BUILD_ROOT")) {  // Fedora's
    add_site_folders_under(python, "/usr/local", root);
  }
  add_site_folders_under(python, prefix, root);
}

fs::path site_below_layer(const fs::path& site, const Root& root) {
  return is_site_of_layer(site)
             ? read_site_file(site.parent_path().parent_path() / layer_base_file, root)
             : "";
}

void add_site_folders_of_layers(PythonInstallation& python, const Root& root) {
  for (const fs::path& entry : Paths(python.search_path)) {
    const fs::path site = entry.parent_path().parent_path() / layer_site_folder;
    const fs::path below =
        entry.native().ends_with(python_hook_folder) ? site_below_layer(site, root) : "";
    const auto is_below = [&](const fs::path& folder) {
      return !below.empty() && root.real_path(folder) == root.real_path(below);
    };
    Paths& path = python.search_path;
    if (const auto place = std::ranges::find_if(path, is_below); place != path.end()) {
      path.insert(place, site);
      python.site_folders.insert(std::ranges::find_if(python.site_folders, is_below), site);
    }
  }
}

void add_site_folders_of_repairs(PythonInstallation& python, const Root& root) {
  const fs::path library = python.standard_library.relative_path();
  for (const fs::path& entry : Paths(python.search_path)) {
    if (entry.native().ends_with(python_hook_folder)) {
      const fs::path prefix = entry.parent_path().parent_path();
      add_site_folder(python, prefix / library.parent_path() / "python3/dist-packages", root);
      add_site_folders_under(python, prefix / library.parent_path().parent_path(), root);
    }
  }
}

}  // namespace underpin
