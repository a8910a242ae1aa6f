#include "report/repairs.h"

#include "base/escape.h"
#include "python/site.h"

namespace underpin {
namespace {

Json package_json(const Package& package) {
  return Json::object({{"name", package.name},
                       {"version", package.version},
                       {"source", origin_names.of(package.origin)}});
}

}  // namespace

void print_layer_effects(const Console& console, const Layer& layer) {
  console.line({"  ", {layer.id, Style::bold}, " for ", layer.code, " ", layer.subject});
  const Effects& effects = layer.effects;
  for (const Exposure& exposure : effects.exposures) {
    console.line({format(
        "    {} {}: {}{}{}{}", exposure_modes.of(exposure.mode), exposure.variable, exposure.text,
        exposure.path.empty()
            ? ""
            : format("{} in the {}", exposure.path, exposure_bases.of(exposure.base)),
        exposure.only.empty() ? "" : ", only " + join(exposure.only, ", "),
        exposure.as.empty() ? "" : ", as " + join(exposure.as, ", "))});
  }
  Strings limits;
  for (const Resource resource : effects.raised_limits) {
    limits.emplace_back(resource_names.of(resource));
  }
  for (const auto& [label, items] :
       {std::pair("raise the limit on", limits),
        {"add to each compile", effects.flags},
        {"jobs at once", effects.jobs == 0 ? Strings() : Strings{std::to_string(effects.jobs)}},
        {"make CMake forget", effects.forgotten},
        {"build again", effects.stale},
        {"for the Python", effects.python.empty() ? Strings() : Strings{effects.python}},
        {"show at /usr", effects.overlays_usr ? Strings{"the project's packages"} : Strings()}}) {
    if (!items.empty()) {
      console.line({format("    {}: {}", label, join(items, " "))});
    }
  }
  for (const Package& package : layer.packages) {
    console.line({format("    package {} {} from {}", package.name, package.version,
                         origin_names.of(package.origin))});
  }
}

Strings notes_on_own_paths(const Layers& layers, const fs::path& project_root) {
  Strings notes;
  for (const Layer& layer : layers) {
    fs::path path = is_within(layer.effects.site, project_root) ? "" : layer.effects.site;
    for (const Exposure& exposure : layer.effects.exposures) {
      path = exposure.base == Exposure::Base::machine ? exposure.path : path;
    }
    if (!path.empty()) {
      notes.push_back(
          format("repair {} names {}, which another machine may not have", layer.id, path));
    }
  }
  return notes;
}

void print_sharing(const Console& console, const fs::path& file, const Strings& notes) {
  for (const std::string& note : notes) {
    console.line({{"warning", Style::warning}, ": ", note});
  }
  console.line({{"shared", Style::success}, format(": Git can now see {}", short_path(file))});
  console.line({"  commit it with    ",
                {shell_join({"git", "add", short_path(file.parent_path())}), Style::bold}});
  console.line({"  a colleague runs  ", {"underpin fix --replay", Style::bold}});
}

void print_replay(const Console& console, const Layers& layers, const Strings& obstacles) {
  for (const std::string& obstacle : obstacles) {
    console.line({{"not replayed", Style::warning}, ": ", obstacle});
  }
  if (obstacles.empty()) {
    console.line(
        {{"applied, not proved", Style::success},
         format(": {} ready; `underpin exec` uses them", counted(layers.size(), "repair"))});
  }
}

Json layer_json(const Layer& layer) {
  return Json::object({{"id", layer.id},
                       {"code", layer.code},
                       {"subject", layer.subject},
                       {"summary", layer.summary},
                       {"packages", Json::array(layer.packages, package_json)}});
}

std::string names_of(const DependentFiles& files) {
  constexpr std::size_t most_files_named = 3;
  Strings names;
  for (const DependentFile& file : files) {
    const std::optional<fs::path> site = site_folder_above(file.path);
    names.push_back(site ? file.path.lexically_relative(*site) : short_path(file.path));
  }
  return join_first(names, most_files_named);
}

Json dependent_file_json(const DependentFile& file) {
  return Json::object(
      {{"path", file.path.native()}, {"lacks", Json::array(file.lacking, std::identity())}});
}

Json command_json(const Strings& command, const Ending& ending) {
  return Json::object(
      {{"arguments", Json::array(command, std::identity())}, {"status", ending.status()}});
}

void print_foreign_layers(const Console& console, const fs::path& file, const Layers& layers) {
  console.line({format("{} has repairs that you did not make here:", file)});
  for (const Layer& layer : layers) {
    print_layer_effects(console, layer);
  }
}

void print_left_out(const Console& console, const Layer& layer) {
  console.line(
      {{"warning", Style::warning},
       format(": repair {} for {} is left out, because its packages are not in your cache; "
              "fetch them with `underpin fix --replay`, or remove it with `underpin undo {}`",
              layer.id, layer.subject, layer.id)});
}

void print_removal(const Console& console, const Layers& removed, const Strings& lingering) {
  for (const Layer& layer : removed) {
    console.line({{"removed", Style::success}, " ", layer.id, ": ", layer.summary});
  }
  if (removed.empty()) {
    console.line({"this project has no repairs to remove"});
  }
  if (!lingering.empty()) {
    console.line({{"note", Style::note},
                  format(": this shell still has what was removed in {}; start a new one",
                         join(lingering, ", "))});
  }
}

void print_no_overlay(const Console& console, const Layer& layer, std::string_view reason) {
  console.line({{"warning", Style::warning},
                format(": repair {} shows its packages at /usr, and {}", layer.id, reason)});
}

}  // namespace underpin
