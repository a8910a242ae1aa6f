#include "pins/built_in.h"

#include "knowledge/embedded.h"

namespace underpin {
namespace {

constexpr std::int64_t site_recipe_format = 1;
constexpr std::uint64_t largest_site_file = 1'000'000;

std::vector<KnownRecipe> recipes_in(const TomlTable& file, const fs::path& folder) {
  std::vector<KnownRecipe> recipes;
  for (const TomlTable& table : file.tables("recipe")) {
    table.allow_only({"name", "version", "mirrors", "patches", "build", "folder", "bootstrap",
                      "options", "environment", "install", "libraries", "sonames", "abi",
                      "source"});
    recipes.push_back(
        {read_recipe(table, folder), table.texts("sonames"), table.text_or("abi", "")});
  }
  return recipes;
}

}  // namespace

const std::vector<KnownRecipe>& built_in_recipes() {
  static const std::vector<KnownRecipe> all = recipes_in(embedded_table("recipes.toml"), "");
  return all;
}

std::vector<KnownRecipe> recipes_for_repairs(const Environment& environment) {
  const std::optional<fs::path> folder = environment.config_folder();
  std::vector<KnownRecipe> all;
  for (const fs::path& path : folder ? glob_under(*folder, "recipes/*.toml") : Paths()) {
    const TomlTable file = TomlTable::parse(read_file(path, largest_site_file), path.native());
    file.require_format(site_recipe_format);
    file.allow_only({"format", "recipe"});
    std::ranges::move(recipes_in(file, path.parent_path()), std::back_inserter(all));
  }
  std::ranges::copy(built_in_recipes(), std::back_inserter(all));
  return all;
}

const Recipe* built_in_recipe(std::string_view name, std::string_view version) {
  for (const KnownRecipe& known : built_in_recipes()) {
    if (known.recipe.name == name && known.recipe.version == version) {
      return &known.recipe;
    }
  }
  return nullptr;
}

}  // namespace underpin
