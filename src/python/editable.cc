#include "python/editable.h"

#include "python/extension_name.h"
#include "python/literals.h"

namespace underpin {
namespace {

constexpr std::uint64_t most_hook_bytes = 20'000'000;
constexpr std::size_t most_files_in_installed_folder = 100'000;

/// The values that follow the last `start` in `text`.
std::vector<Json> literals_after(std::string_view text, std::string_view start) {
  const std::size_t at = text.rfind(start);
  return read_python_literals(at == std::string_view::npos ? "" : text.substr(at + start.size()));
}

/// A hook gives a package whose modules are scattered a folder that does not exist, as we do.
void add_namespace(Redirects& redirects, const std::string& name, const fs::path& hook) {
  if (Redirect& package = redirects[name]; package.folders.empty()) {
    package.folders = {hook / name};
  }
}

void add_packages_above(Redirects& redirects, std::string name, const fs::path& hook) {
  while (contains(name, '.')) {
    name.erase(name.rfind('.'));
    add_namespace(redirects, name, hook);
  }
}

bool is_package_file(const fs::path& file) {
  return file.filename().native().starts_with("__init__.");
}

/// `MAPPING = {'kit': '/src/kit'}` and `NAMESPACES = {'acme': []}`, perhaps with annotations.
bool read_setuptools_hook(Redirects& redirects, std::string_view text, const fs::path& hook) {
  bool has_mapping = false;
  for (const std::string_view line : split(text, "\n")) {
    const bool is_mapping = line.starts_with("MAPPING");
    if (!is_mapping && !line.starts_with("NAMESPACES")) {
      continue;
    }
    for (const Json& table : read_python_literals(line.substr(line.find('=') + 1))) {
      has_mapping = has_mapping || is_mapping;
      for (const auto& [name, value] : table.members()) {
        Redirect& redirect = redirects[name];
        if (is_mapping) {
          redirect.stem = value.text();
          continue;
        }
        for (const Json& folder : value.items()) {
          redirect.folders.emplace_back(folder.text());
        }
        redirect.folders.push_back(redirect.stem.empty() ? hook / name : redirect.stem);
      }
    }
  }
  return has_mapping;
}

/// One `F.map_module('kit', '/src/kit/__init__.py')` for each, as Hatchling and PDM install it.
bool read_editables_hook(Redirects& redirects, std::string_view text) {
  bool has_any = false;
  for (const std::string_view line : split(text, "\n")) {
    if (const std::vector<Json> pair = literals_after(line, "F.map_module("); pair.size() == 2) {
      const fs::path file = pair[1].text();
      redirects[pair[0].text()] = {
          .file = file, .folders = is_package_file(file) ? Paths{file.parent_path()} : Paths()};
      has_any = true;
    }
  }
  return has_any;
}

/// The last line is `install(source files, built files, ..., build folder, rebuild, ...)`. The
/// first two map modules to files, and a built one is relative to the hook.
bool read_scikit_build_hook(Redirects& redirects, std::string_view text, const fs::path& hook) {
  text = trim(text);
  const std::string_view call = trim(text.substr(text.rfind('\n') + 1));
  if (call.starts_with("install_inplace(")) {
    return true;  // it leaves the search to Python
  }
  const std::vector<Json> arguments = literals_after(call, "install(");
  const auto rebuild = std::ranges::find(arguments, Json::Type::boolean, &Json::type);
  if (rebuild == arguments.end() || rebuild - arguments.begin() < 3) {
    return false;
  }
  for (const bool is_built : {false, true}) {
    for (const auto& [name, file] : arguments[is_built ? 1 : 0].members()) {
      Redirect& redirect = redirects[name];
      redirect.file = hook.parent_path() / file.text();
      redirect.precedes_search_path = true;
      if (is_built && rebuild->is_true()) {
        redirect.rebuild_needs = {fs::path(std::prev(rebuild)->text()) / "CMakeCache.txt"};
      }
      const fs::path folder = redirect.file.parent_path();
      if (is_package_file(redirect.file)) {
        append_once(redirect.folders, folder);
      } else if (contains(name, '.')) {
        append_once(redirects[name.substr(0, name.rfind('.'))].folders, folder);
      }
    }
  }
  // Later releases also list the folders of each package, which may hold only its libraries.
  for (const auto& [name, folders] : arguments[2].members()) {
    for (const Json& folder : folders.items()) {
      append_once(redirects[name].folders, hook.parent_path() / folder.text());
    }
  }
  for (const Json& files : {arguments[0], arguments[1]}) {
    for (const auto& [name, file] : files.members()) {
      add_packages_above(redirects, name, hook);
    }
  }
  return true;
}

/// The files under a folder that Meson installs as a whole, relative to that folder.
Paths files_in_installed_folder(const fs::path& folder, const Json& entry, const Root& root) {
  const auto is_excluded = [&](const fs::path& path, const std::string& list) {
    return std::ranges::any_of(entry[list].items(), [&](const Json& excluded) {
      return (folder / excluded.text() / "").lexically_normal() == (path / "").lexically_normal();
    });
  };
  Paths files;
  root.walk_files(
      folder, most_files_in_installed_folder,
      [&](const fs::path& inner) {
        return inner.filename() != "__pycache__" && !is_excluded(inner, "exclude_dirs");
      },
      [&](const fs::path& file) {
        if (!is_excluded(file, "exclude_files")) {
          files.push_back(file.lexically_relative(folder));
        }
      });
  return files;
}

/// Each file of a wheel that Meson would make, by its path in that wheel.
std::map<fs::path, fs::path> read_install_plan(const fs::path& build, const Root& root) {
  const auto text = root.read(build / "meson-info/intro-install_plan.json", most_hook_bytes);
  const Json plan = Json::parse(text.value_or("")).value_or(Json());
  std::map<fs::path, fs::path> files;
  for (const auto& [kind, entries] : plan.members()) {
    for (const auto& [source, entry] : entries.members()) {
      const fs::path destination = entry["destination"].text();
      const fs::path top = destination.empty() ? fs::path() : *destination.begin();
      if (top != "{py_platlib}" && top != "{py_purelib}") {
        continue;
      }
      const fs::path inside = destination.lexically_relative(top);
      if (!root.is_folder(source)) {
        files[inside] = source;
        continue;
      }
      for (const fs::path& file : files_in_installed_folder(source, entry, root)) {
        files[(inside / file).lexically_normal()] = source / file;
      }
    }
  }
  return files;
}

/// "kit.sub" for kit/sub/__init__.py and for kit/sub.abi3.so. Empty for a file that is no module.
std::string module_at(const fs::path& inside) {
  const std::string name = inside.filename();
  if (inside.extension() != ".py" && !ExtensionName::parse(name)) {
    return "";
  }
  const fs::path module = is_package_file(inside)
                              ? inside.parent_path()
                              : inside.parent_path() / name.substr(0, name.find('.'));
  return replace_all(module.native(), "/", ".");
}

/// The last call has `..., {top-level modules}, build folder, [build command], ...`. The hook runs
/// that command, and then serves the files of Meson's install plan and no others.
bool read_meson_hook(Redirects& redirects, std::string_view text, const fs::path& hook,
                     const Root& root) {
  std::vector<Json> arguments = literals_after(text, "MesonpyMetaFinder(\n");
  if (arguments.empty()) {
    arguments = literals_after(text, "\ninstall(");
  }
  const auto top_level = std::ranges::find(arguments, Json::Type::array, &Json::type);
  if (arguments.end() - top_level < 3 || top_level[2].items().empty()) {
    return false;
  }
  const fs::path build = top_level[1].text();
  Paths needs = {build / "build.ninja"};
  if (const fs::path program = top_level[2].items().front().text(); program.is_absolute()) {
    needs.push_back(program);
  }
  for (const auto& [inside, source] : read_install_plan(build, root)) {
    const std::string name = module_at(inside);
    if (name.empty()) {
      continue;
    }
    Redirect& redirect = redirects[name];
    if (redirect.file.extension() != ".so") {  // which wins over source of the same name
      redirect.file = source;
    }
    redirect.precedes_search_path = true;
    redirect.rebuild_needs = needs;
    if (is_package_file(inside)) {
      add_namespace(redirects, name, hook);
    }
    add_packages_above(redirects, name, hook);
  }
  for (const Json& name : top_level->items()) {
    redirects[name.text()].rebuild_needs = needs;
  }
  return true;
}

}  // namespace

bool read_editable_hook(Redirects& redirects, const fs::path& hook, const Root& root) {
  const std::string text = root.read(hook, most_hook_bytes).value_or("");
  if (contains_text(text, "class ScikitBuildRedirectingFinder")) {
    return read_scikit_build_hook(redirects, text, hook);
  }
  if (contains_text(text, "class MesonpyMetaFinder")) {
    return read_meson_hook(redirects, text, hook, root);
  }
  return read_setuptools_hook(redirects, text, hook) || read_editables_hook(redirects, text);
}

}  // namespace underpin
