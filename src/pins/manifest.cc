#include "pins/manifest.h"

#include <map>

#include "pins/built_in.h"
#include "system/files.h"

namespace underpin {
namespace {

constexpr std::int64_t manifest_format = 1;
constexpr std::uint64_t largest_manifest = 1'000'000;
constexpr std::size_t most_dependencies = 1000;

/// A dependency that names no build system starts from a built-in recipe.
Recipe base_of(const TomlTable& table) {
  if (table.has("build")) {
    return {};
  }
  if (const Recipe* recipe = built_in_recipe(table.text("name"), table.text("version"))) {
    return *recipe;
  }
  Strings titles;
  for (const KnownRecipe& known : built_in_recipes()) {
    titles.push_back(known.recipe.title());
  }
  throw table.error(
      "build",
      format("this key is needed, since {} {} is not built in; the built-in recipes are: {}",
             table.text("name"), table.text("version"), join(titles, ", ")));
}

Recipes read_dependencies(const TomlTable& top, const fs::path& folder) {
  const std::vector<TomlTable> tables = top.tables("dependency");
  if (tables.size() > most_dependencies) {
    throw top.error("dependency", format("there are more than {}", most_dependencies));
  }
  Recipes recipes;
  std::map<std::string, std::string> target_owners;
  for (const TomlTable& table : tables) {
    table.allow_only({"name", "version", "mirrors", "patches", "build", "folder", "bootstrap",
                      "options", "environment", "install", "depends", "libraries",
                      "system_libraries", "include_folders"});
    Recipe recipe = read_recipe(table, folder, base_of(table));
    const auto claim = [&](std::string_view key, const std::string& target) {
      if (const auto [owner, is_new] = target_owners.emplace(target, recipe.name); !is_new) {
        throw table.error(
            key, format("`{}` is already a name or a library of {}", target, owner->second));
      }
    };
    bool has_namesake = false;
    for (const std::string& library : recipe.libraries) {
      claim("libraries", link_name_of(library));
      has_namesake = has_namesake || link_name_of(library) == recipe.name;
    }
    if (!has_namesake) {
      claim("name", recipe.name);
    }
    recipes.push_back(std::move(recipe));
  }
  return recipes;
}

fs::path manifest_around(const fs::path& start) {
  for (fs::path folder = start;; folder = folder.parent_path()) {
    if (is_file(folder / "underpin.toml")) {
      return folder / "underpin.toml";
    }
    if (folder == folder.parent_path()) {
      throw Error(
          format("there is no underpin.toml in {} or above it; pass one with `--manifest PATH`, or "
                 "run `underpin audit` to check the pins in CMake files",
                 start));
    }
  }
}

}  // namespace

Manifest Manifest::parse(std::string_view text, const fs::path& file) {
  const TomlTable top = TomlTable::parse(text, short_path(file).native());
  top.require_format(manifest_format);
  top.allow_only({"format", "namespace", "dependency"});
  Manifest manifest{file, top.text_or("namespace", "underpin"), {}};
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-';
  };
  if (manifest.cmake_namespace.empty() ||
      !std::ranges::all_of(manifest.cmake_namespace, is_allowed)) {
    throw top.error("namespace", "letters, digits, `_` and `-` are expected, without `::`");
  }
  const Recipes listed = read_dependencies(top, file.parent_path());
  Strings names;
  std::ranges::transform(listed, std::back_inserter(names), &Recipe::name);
  try {
    manifest.recipes = in_build_order(listed, names);
  } catch (const Error& failure) {
    throw Error(format("{}: {}", short_path(file), failure.what()));
  }
  return manifest;
}

Manifest Manifest::load(const fs::path& place) {
  const fs::path file = is_folder(place) ? manifest_around(real_path(place)) : real_path(place);
  return parse(read_file(file, largest_manifest), file);
}

}  // namespace underpin
