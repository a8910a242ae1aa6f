#include "python/module_finder.h"

#include <ranges>

namespace underpin {

ModuleFile ModuleFile::at(const fs::path& file) {
  const Kind compiled = file.extension() == ".so" ? Kind::extension : Kind::bytecode;
  return {file.extension() == ".py" ? Kind::source : compiled, file};
}

std::optional<ModuleFile> ModuleFinder::find(const std::string& name, const Paths& folders) {
  Paths portions;
  for (const fs::path& folder : folders) {
    if (contains(names_starting(name, folder), name) && root_.is_folder(folder / name)) {
      if (std::optional<ModuleFile> package = find_file("__init__", folder / name)) {
        package->folders = {folder / name};
        return package;
      }
      portions.push_back(folder / name);
    }
    if (std::optional<ModuleFile> module = find_file(name, folder)) {
      return module;
    }
  }
  if (portions.empty()) {
    return std::nullopt;
  }
  return ModuleFile{ModuleFile::Kind::namespace_package, {}, portions};
}

std::optional<ModuleFile> ModuleFinder::find_below(const std::string& name,
                                                   const fs::path& folder) {
  Paths folders = {folder};
  for (const std::string& entry : names_starting("", folder)) {
    if (!entry.ends_with(".py")) {
      folders.push_back(folder / entry);
    }
  }
  return find(name, folders);
}

std::optional<fs::path> ModuleFinder::find_misfit(const std::string& name, const Paths& folders) {
  for (const fs::path& folder : folders) {
    for (const std::string& file : names_starting(name + '.', folder)) {
      if (const auto extension = ExtensionName::parse(file); extension && !fits(*extension)) {
        return folder / file;
      }
    }
  }
  return std::nullopt;
}

bool ModuleFinder::has_variants(const std::string& name, const Paths& folders) {
  return std::ranges::any_of(folders, [&](const fs::path& folder) {
    return std::ranges::any_of(names_starting(name + '.', folder), [&](const std::string& file) {
      const auto variant = ExtensionName::parse(std::string_view(file).substr(name.size() + 1));
      return variant && variant->tag != ExtensionName::Tag::none && fits(*variant);
    });
  });
}

std::optional<ModuleFile> ModuleFinder::find_file(const std::string& name, const fs::path& folder) {
  const Strings present = names_starting(name + '.', folder);
  if (present.empty()) {
    return std::nullopt;
  }
  std::multimap<std::pair<ExtensionName::Tag, bool>, std::string> extensions;
  for (const std::string& file : present) {
    if (const auto extension = ExtensionName::parse(file); extension && fits(*extension)) {
      extensions.emplace(std::pair(extension->tag, extension->platform.empty()), file);
    }
  }
  Strings tried;
  std::ranges::copy(std::views::values(extensions), std::back_inserter(tried));
  tried.insert(tried.end(), {name + ".py", name + ".pyc"});
  for (const std::string& file : tried) {
    if (contains(present, file) && root_.is_file(folder / file)) {
      return ModuleFile::at(folder / file);
    }
  }
  return std::nullopt;
}

Strings ModuleFinder::names_starting(const std::string& start, const fs::path& folder) {
  const auto [entry, is_new] = listings_.try_emplace(folder);
  if (is_new) {
    entry->second = root_.list_folder(folder);
  }
  const auto first = std::ranges::lower_bound(entry->second, start);
  return {first, std::find_if(first, entry->second.end(),
                              [&](const std::string& name) { return !name.starts_with(start); })};
}

bool ModuleFinder::fits(const ExtensionName& name) const {
  const std::string cpu = architecture_.gnu_name();
  return name.is_tried_by(abi_) && (name.platform.empty() || name.platform == cpu + "-linux-gnu");
}

}  // namespace underpin
