#include "python/redirects.h"

namespace underpin {
namespace {

std::optional<ModuleFile> follow_redirect(const Redirect& redirect, ModuleFinder& finder,
                                          const Root& root) {
  if (!redirect.stem.empty()) {
    return finder.find(redirect.stem.filename(), {redirect.stem.parent_path()});
  }
  if (redirect.file.empty()) {
    const ModuleFile package{ModuleFile::Kind::namespace_package, {}, redirect.folders};
    return package.folders.empty() ? std::nullopt : std::optional(package);
  }
  ModuleFile module = ModuleFile::at(redirect.file);
  module.folders = redirect.folders;
  return root.is_file(module.file) ? std::optional(module) : std::nullopt;
}

}  // namespace

const Redirect& redirect_for(const Redirects& redirects, const std::string& name) {
  static const Redirect none;
  const auto found = redirects.find(name);
  return found == redirects.end() ? none : found->second;
}

std::optional<ModuleFile> find_module(const std::string& name, const Paths& folders,
                                      const Redirects& redirects, ModuleFinder& finder,
                                      const Root& root) {
  const Redirect& redirect = redirect_for(redirects, name);
  if (redirect.precedes_search_path) {
    return follow_redirect(redirect, finder, root);
  }
  const std::size_t dot = name.rfind('.');
  std::optional<ModuleFile> found = finder.find(name.substr(dot + 1), folders);
  if (!found) {
    found = follow_redirect(redirect, finder, root);
  } else if (found->kind == ModuleFile::Kind::namespace_package) {
    std::ranges::copy(redirect.folders, std::back_inserter(found->folders));
  }
  if (found || dot == std::string::npos) {
    return found;
  }
  // The hook of setuptools also serves the children of a package that was found elsewhere.
  const fs::path parent = redirect_for(redirects, name.substr(0, dot)).stem;
  return parent.empty() ? std::nullopt : finder.find(name.substr(dot + 1), {parent});
}

}  // namespace underpin
