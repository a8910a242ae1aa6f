#include "pins/recipe.h"

#include "base/url.h"
#include "system/files.h"

namespace underpin {
namespace {

constexpr std::uint64_t largest_patch = 64'000'000;
constexpr std::size_t longest_word = 64;

/// Names and versions become parts of file names and of CMake targets.
std::string checked_word(const TomlTable& table, std::string_view key, const std::string& word) {
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains(std::string_view("_.+-"), c);
  };
  if (word.empty() || word.size() > longest_word || word.front() == '.' || word.front() == '-' ||
      !std::ranges::all_of(word, is_allowed)) {
    throw table.error(key, format("`{}` must be 1 to {} letters, digits and `_.+-`, and not start "
                                  "with `.` or `-`",
                                  word, longest_word));
  }
  return word;
}

std::string checked_inner_path(const TomlTable& table, std::string_view key,
                               const std::string& text) {
  if (const fs::path path = text; path.is_absolute() || contains(path, "..")) {
    throw table.error(key, format("`{}` must be a relative path without `..`", text));
  }
  return text;
}

std::string checked_variable(const TomlTable& table, std::string_view key,
                             const std::string& setting) {
  checked_word(table, key, setting.substr(0, setting.find('=')));
  return setting;
}

Recipe::Mirror read_mirror(const TomlTable& table, const fs::path& folder) {
  table.allow_only({"url", "sha256"});
  Recipe::Mirror mirror{std::string(trim(table.text("url"))),
                        lower_case(trim(table.text("sha256")))};
  if (mirror.sha256.size() != 64 ||
      mirror.sha256.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw table.error("sha256", "64 hexadecimal digits are expected, as sha256sum prints them");
  }
  const Url url(mirror.url);
  if (mirror.url.empty() || !contains(Strings{"", "file", "http", "https"}, url.scheme)) {
    throw table.error("url", "an http, https or file URL of an archive, or a path, is expected");
  }
  if (url.scheme.empty()) {
    mirror.url = folder / mirror.url;
  }
  return mirror;
}

Recipe::Patch read_patch(const TomlTable& table, const fs::path& file) {
  try {
    return {file, read_file(file, largest_patch)};
  } catch (const Error& failure) {
    throw table.error("patches", failure.what());
  }
}

Recipe::Copy read_copy(const TomlTable& table) {
  table.allow_only({"from", "to"});
  return {checked_inner_path(table, "from", table.text("from")),
          checked_inner_path(table, "to", table.text("to"))};
}

void read_lists(const TomlTable& table, Recipe& recipe) {
  const auto unchecked = [](const TomlTable&, std::string_view, const std::string& text) {
    return text;
  };
  const auto read = [&](std::string_view key, Strings& list, const auto& check) {
    if (table.has(key)) {
      list.clear();
    }
    for (const std::string& text : table.texts(key)) {
      list.push_back(check(table, key, text));
    }
  };
  read("bootstrap", recipe.bootstrap, unchecked);
  read("options", recipe.options, unchecked);
  read("environment", recipe.environment, checked_variable);
  read("depends", recipe.depends, checked_word);
  read("libraries", recipe.libraries, checked_word);
  read("system_libraries", recipe.system_libraries, checked_word);
  read("include_folders", recipe.include_folders, checked_inner_path);
}

void check_placeholders(const TomlTable& table, std::string_view key, const Strings& texts,
                        const Strings& depends) {
  for (std::string text : texts) {
    for (const std::string& name : depends) {
      text = replace_all(text, format("{{prefix:{}}}", name), "");
    }
    if (contains_text(text, "{prefix:")) {
      throw table.error(key, "the NAME of a {prefix:NAME} must be in `depends`");
    }
  }
}

void add_in_order(const Recipes& known, const std::string& name, Strings& trail, Recipes& ordered) {
  if (std::ranges::count(ordered, name, &Recipe::name) > 0) {
    return;
  }
  if (const auto start = std::ranges::find(trail, name); start != trail.end()) {
    throw Error(format("the dependencies form a cycle: {} -> {}",
                       join({start, trail.end()}, " -> "), name));
  }
  const auto recipe = std::ranges::find(known, name, &Recipe::name);
  if (recipe == known.end()) {
    throw Error(trail.empty()
                    ? format("no dependency is called `{}`", name)
                    : format("{} depends on `{}`, which is not listed", trail.back(), name));
  }
  trail.push_back(name);
  for (const std::string& needed : recipe->depends) {
    add_in_order(known, needed, trail, ordered);
  }
  trail.pop_back();
  ordered.push_back(*recipe);
}

}  // namespace

Recipe read_recipe(const TomlTable& table, const fs::path& folder, Recipe base) {
  Recipe recipe = std::move(base);
  recipe.name = checked_word(table, "name", table.text("name"));
  recipe.version = checked_word(table, "version", table.text("version"));
  recipe.folder = checked_inner_path(table, "folder", table.text_or("folder", recipe.folder));
  if (table.has("build")) {
    recipe.build = table.choice("build", build_system_names);
  }
  if (table.has("mirrors")) {
    recipe.mirrors.clear();
  }
  for (const TomlTable& mirror : table.tables("mirrors")) {
    recipe.mirrors.push_back(read_mirror(mirror, folder));
  }
  if (recipe.mirrors.empty()) {
    throw table.error("mirrors", R"(at least one { url = "...", sha256 = "..." } is expected)");
  }
  for (const std::string& file : table.texts("patches")) {
    recipe.patches.push_back(read_patch(table, folder / file));
  }
  std::ranges::transform(table.tables("install"), std::back_inserter(recipe.install), read_copy);
  if (!recipe.install.empty() && recipe.build != BuildSystem::make &&
      recipe.build != BuildSystem::header_only) {
    throw table.error("install", "only a make or header-only build takes this key");
  }
  read_lists(table, recipe);
  check_placeholders(table, "options", recipe.options, recipe.depends);
  check_placeholders(table, "environment", recipe.environment, recipe.depends);
  return recipe;
}

Recipes in_build_order(const Recipes& known, const Strings& wanted) {
  Recipes ordered;
  Strings trail;
  for (const std::string& name : wanted) {
    add_in_order(known, name, trail, ordered);
  }
  return ordered;
}

std::string link_name_of(const std::string& library) {
  const bool is_file_name =
      library.starts_with("lib") && (library.ends_with(".a") || library.ends_with(".so"));
  return is_file_name ? fs::path(library).stem().native().substr(3) : library;
}

}  // namespace underpin
