#include "keep/record.h"

#include <ranges>
#include <set>

#include "base/toml.h"
#include "keep/installs.h"
#include "repair/activation.h"

namespace underpin {
namespace {

constexpr std::int64_t kept_format = 1;
constexpr std::uint64_t largest_keep_record = 8'000'000;

constexpr auto hook_kinds = make_names<Hook::Kind>(
    {{Hook::Kind::venv, "venv"}, {Hook::Kind::conda, "conda"}, {Hook::Kind::kernel, "kernel"}});

fs::path record_file(const Project& project, const Environment& environment) {
  return kept_folder_of(project.root(), environment) / "kept.toml";
}

KeepRecord parse_keep_record(std::string_view text, const fs::path& path) {
  const TomlTable file = TomlTable::parse(text, path.native());
  file.require_format(kept_format);
  file.allow_only({"format", "project", "unfinished", "layer", "hook", "install"});
  KeepRecord record{.is_unfinished = file.flag("unfinished")};
  for (const TomlTable& layer : file.tables("layer")) {
    record.layers.push_back({layer.text("id"), layer.text("installed_at")});
  }
  for (const TomlTable& hook : file.tables("hook")) {
    record.hooks.push_back(
        {hook.choice("kind", hook_kinds), hook.text("place"), hook.text("python")});
  }
  for (const TomlTable& install : file.tables("install")) {
    record.ways_back.push_back(
        {install.text("prefix"), install.texts("undo"), install.texts("records")});
  }
  return record;
}

}  // namespace

KeepRecord KeepRecord::load(const Project& project, const Environment& environment) {
  if (!environment.home() && !environment.get("XDG_DATA_HOME")) {
    return {};
  }
  const fs::path file = record_file(project, environment);
  return is_file(file) ? parse_keep_record(read_file(file, largest_keep_record), file)
                       : KeepRecord();
}

void KeepRecord::save(const Project& project, const Environment& environment) const {
  std::string text = format(
      "# Written by `underpin keep`. `underpin undo` takes it back.\nformat = {}\nproject = {}\n{}",
      kept_format, toml_quote(project.root().native()), is_unfinished ? "unfinished = true\n" : "");
  for (const KeptLayer& layer : layers) {
    text += format("\n[[layer]]\nid = {}\ninstalled_at = {}\n", toml_quote(layer.id),
                   toml_quote(layer.installed_at.native()));
  }
  for (const Hook& hook : hooks) {
    text += format("\n[[hook]]\nkind = {}\nplace = {}\npython = {}\n",
                   toml_quote(hook_kinds.of(hook.kind)), toml_quote(hook.place.native()),
                   toml_quote(hook.python.native()));
  }
  for (const WayBack& way : ways_back) {
    text +=
        format("\n[[install]]\nprefix = {}\nundo = {}\nrecords = {}\n",
               toml_quote(way.prefix.native()), toml_list(way.commands), toml_list(way.records));
  }
  const fs::path file = record_file(project, environment);
  try {
    parse_keep_record(text, file);
  } catch (const Error&) {
    throw Error("the way back cannot be recorded, because one of its paths is not UTF-8");
  }
  make_folders(file.parent_path());
  write_file(file, text);
}

const KeptLayer* KeepRecord::find(const std::string& id) const {
  const auto found = std::ranges::find(layers, id, &KeptLayer::id);
  return found == layers.end() ? nullptr : &*found;
}

Layers KeepRecord::drop_lost_installs(const Layers& recorded) {
  Layers lost;
  std::set<std::pair<fs::path, std::string>> installed_later;
  for (Layer layer : recorded | std::views::reverse) {
    const KeptLayer* const kept = find(layer.id);
    if (kept == nullptr || !kept->installed_at.has_relative_path()) {
      continue;
    }
    layer.packages = wanted_packages(layer);
    std::erase_if(layer.packages, [&](const Package& package) {
      return !installed_later.emplace(kept->installed_at, package.name).second;
    });
    if (!layer.packages.empty() && records_of_install(layer, kept->installed_at).empty()) {
      lost.push_back(layer);
    }
  }
  std::erase_if(layers, [&](const KeptLayer& kept) { return has_layer(lost, kept.id); });
  return lost;
}

Layers KeepRecord::apply_to(Layers recorded) const {
  for (Layer& layer : recorded) {
    if (const KeptLayer* kept = find(layer.id); kept != nullptr && !kept->installed_at.empty()) {
      layer = with_packages_at(layer, kept->installed_at);
    }
  }
  return recorded;
}

Layers KeepRecord::kept_of(Layers recorded) const {
  std::erase_if(recorded, [&](const Layer& layer) { return find(layer.id) == nullptr; });
  return apply_to(std::move(recorded));
}

}  // namespace underpin
