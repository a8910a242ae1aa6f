#include "repair/repairs_file.h"

#include "base/pattern.h"
#include "base/toml.h"

namespace underpin {
namespace {

constexpr std::int64_t repairs_format = 2;

Package read_package(const TomlTable& table) {
  table.allow_only({"origin", "name", "version", "file", "sha256", "size", "role"});
  for (const char* key : {"name", "version", "file"}) {
    if (!is_plain_name(table.text(key))) {
      throw table.error(key, "no package has this name");
    }
  }
  return {table.choice("origin", origin_names),
          table.text("name"),
          table.text("version"),
          table.text("file"),
          table.text("sha256"),
          static_cast<std::uint64_t>(table.integer("size")),
          "",
          table.has("role") ? table.choice("role", package_roles) : Package::Role::dependency};
}

bool is_entry_name(std::string_view name) {
  return !name.empty() && name != "." && name != ".." && !contains(name, '/') &&
         !contains(name, '\0');
}

/// An entry that `as` renames may lie further down.
Strings read_entry_names(const TomlTable& table, std::string_view key) {
  const bool may_be_path = key == "only" && !table.texts("as").empty();
  Strings names = table.texts(key);
  for (const std::string& name : names) {
    if (!(may_be_path ? std::ranges::all_of(split(name, "/"), is_entry_name)
                      : is_entry_name(name)) ||
        name.empty()) {
      throw table.error(key, format("`{}` is not the name of an entry in a folder", name));
    }
  }
  return names;
}

Exposure read_exposure(const TomlTable& table) {
  static const Pattern variable_name(R"(^[A-Za-z_]\w*$)");
  table.allow_only({"variable", "mode", "base", "path", "only", "as", "text"});
  Exposure exposure{table.text("variable"),
                    table.choice("mode", exposure_modes),
                    table.choice("base", exposure_bases),
                    table.text_or("path", ""),
                    read_entry_names(table, "only"),
                    read_entry_names(table, "as"),
                    table.text_or("text", "")};
  if (!variable_name.found_in(exposure.variable)) {
    throw table.error("variable", "this is not the name of a variable");
  }
  if (exposure.path.empty() != (exposure.base == Exposure::Base::none)) {
    throw table.error("path", "there must be one unless the base is \"none\"");
  }
  if (exposure.path.is_absolute() != (exposure.base == Exposure::Base::machine)) {
    throw table.error("path", "it must be absolute if the base is \"machine\", and else relative");
  }
  if (!exposure.as.empty() && exposure.as.size() != exposure.only.size()) {
    throw table.error("as", "it must have one name for each in `only`");
  }
  return exposure;
}

Effects read_effects(const TomlTable& layer) {
  Effects effects{.raised_limits = layer.choices("limits", resource_names),
                  .flags = layer.texts("flags"),
                  .compilers = layer.choices("compilers", compiler_names),
                  .jobs = static_cast<std::size_t>(
                      layer.has("jobs") ? std::max<std::int64_t>(1, layer.integer("jobs")) : 0),
                  .forgotten = layer.texts("forget"),
                  .build_folder = layer.text_or("build_folder", ""),
                  .stale = layer.texts("stale"),
                  .extends_prefix = layer.flag("prefix"),
                  .overlays_usr = layer.flag("overlay"),
                  .python = layer.text_or("python", ""),
                  .site = layer.text_or("site", "")};
  if (effects.python.empty() != effects.site.empty()) {
    throw layer.error("site", "`python` and `site` go together");
  }
  std::ranges::transform(layer.tables("expose"), std::back_inserter(effects.exposures),
                         read_exposure);
  return effects;
}

Layer read_layer(const TomlTable& table) {
  table.allow_only({"id", "code", "subject", "summary", "package", "expose", "limits", "flags",
                    "compilers", "jobs", "forget", "build_folder", "stale", "prefix", "overlay",
                    "python", "site"});
  Layer layer{
      table.text("id"),   table.text("code"), table.text("subject"), table.text("summary"), {},
      read_effects(table)};
  std::ranges::transform(table.tables("package"), std::back_inserter(layer.packages), read_package);
  return layer;
}

std::string text_entry(std::string_view key, std::string_view value) {
  return format("{} = {}\n", key, toml_quote(value));
}

std::string optional_entry(std::string_view key, std::string_view value) {
  return value.empty() ? "" : text_entry(key, value);
}

/// Nothing for an empty list.
template <typename Value, typename Spell = std::identity>
std::string list_entry(std::string_view key, const std::vector<Value>& values, Spell spell = {}) {
  Strings texts;
  for (const Value& value : values) {
    texts.emplace_back(spell(value));
  }
  return texts.empty() ? "" : format("{} = {}\n", key, toml_list(texts));
}

std::string serialise_exposure(const Exposure& exposure) {
  return "\n[[layer.expose]]\n" + text_entry("variable", exposure.variable) +
         text_entry("mode", exposure_modes.of(exposure.mode)) +
         text_entry("base", exposure_bases.of(exposure.base)) +
         optional_entry("text", exposure.text) + optional_entry("path", exposure.path.native()) +
         list_entry("only", exposure.only) + list_entry("as", exposure.as);
}

std::string serialise_package(const Package& package) {
  return "\n[[layer.package]]\n" + text_entry("origin", origin_names.of(package.origin)) +
         text_entry("name", package.name) + text_entry("version", package.version) +
         text_entry("file", package.file_name) + text_entry("sha256", package.sha256) +
         format("size = {}\n", package.size) +
         (package.role == Package::Role::dependency
              ? ""
              : text_entry("role", package_roles.of(package.role)));
}

}  // namespace

Layers parse_repairs(std::string_view text, std::string_view file_name) {
  const TomlTable file = TomlTable::parse(text, file_name);
  file.require_format(repairs_format);  // format 2 has only added keys
  file.allow_only({"format", "layer"});
  Layers layers;
  std::ranges::transform(file.tables("layer"), std::back_inserter(layers), read_layer);
  return layers;
}

std::string serialise_effects(const Effects& effects) {
  std::string text = list_entry("limits", effects.raised_limits,
                                [](Resource one) { return resource_names.of(one); }) +
                     list_entry("flags", effects.flags) +
                     list_entry("compilers", effects.compilers,
                                [](Compiler one) { return compiler_names.of(one); }) +
                     (effects.jobs == 0 ? "" : format("jobs = {}\n", effects.jobs)) +
                     list_entry("forget", effects.forgotten) +
                     optional_entry("build_folder", effects.build_folder.native()) +
                     list_entry("stale", effects.stale) +
                     (effects.extends_prefix ? "prefix = true\n" : "") +
                     (effects.overlays_usr ? "overlay = true\n" : "") +
                     optional_entry("python", effects.python.native()) +
                     optional_entry("site", effects.site.native());
  for (const Exposure& exposure : effects.exposures) {
    text += serialise_exposure(exposure);
  }
  return text;
}

std::string serialise_repairs(const Layers& layers) {
  std::string text = format(
      "# Written by `underpin fix`. `underpin exec` uses these repairs and `underpin undo` removes "
      "them.\nformat = {}\n",
      repairs_format);
  for (const Layer& layer : layers) {
    text += "\n[[layer]]\n" + text_entry("id", layer.id) + text_entry("code", layer.code) +
            text_entry("subject", layer.subject) + text_entry("summary", layer.summary);
    text += serialise_effects(layer.effects);
    for (const Package& package : layer.packages) {
      text += serialise_package(package);
    }
  }
  return text;
}

}  // namespace underpin
