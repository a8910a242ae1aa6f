#include "repair/install_places.h"

#include "base/pattern.h"
#include "machine/prober.h"
#include "python/choice.h"
#include "python/installation.h"
#include "repair/store.h"
#include "system/hash.h"

namespace underpin {
namespace {

fs::path places_folder(const Environment& environment) {
  return Store(environment).root() / "places";
}

Paths python_sites_of(const std::string& command, const Environment& environment) {
  const auto pieces = words(command);
  const std::optional<fs::path> python = choose_python({pieces.begin(), pieces.end()}, environment);
  try {
    Paths sites =
        python ? PythonInstallation::find(*python, environment, Root()).site_folders : Paths();
    std::erase_if(sites, std::not_fn(is_writable));
    return sites;
  } catch (const Error&) {
    return {};  // it is no CPython 3
  }
}

fs::path expand_folder(std::string text, const Environment& environment) {
  if (text.starts_with('~')) {
    text.replace(0, 1, "$HOME");
  }
  for (const char* name : {"HOME", "PWD", "CONDA_PREFIX", "VIRTUAL_ENV"}) {
    const std::string value = environment.get(name).value_or("");
    text =
        replace_all(replace_all(text, format("${{{}}}", name), value), format("${}", name), value);
  }
  return real_path(text);
}

Paths install_prefixes(const std::string& command, const Project& project,
                       const Environment& environment) {
  static const Pattern in_command(R"((?i:prefix)(?::PATH)?[= ]["']?([^\s"';&|]+))");
  static const Pattern in_build_folder(
      R"((?m)^(?:CMAKE_INSTALL_PREFIX:PATH=|S\["prefix"\]="|prefix = )(/[^"\n]*))");
  Strings named = in_command.find_all(command);
  named.emplace_back("~/.local");
  for (const char* pattern : {"CMakeCache.txt", "*/CMakeCache.txt", "config.status",
                              "*/config.status", "*/meson-private/cmd_line.txt"}) {
    for (const fs::path& file : glob_under(project.root(), pattern)) {
      std::ranges::copy(in_build_folder.find_all(read_settings_file(file)),
                        std::back_inserter(named));
    }
  }
  Paths prefixes;
  for (const std::string& text : named) {
    if (const fs::path prefix = expand_folder(text, environment);
        prefix != "/" && prefix != "/usr") {
      append_once(prefixes, prefix);
    }
  }
  return prefixes;
}

Paths noted_places(std::string_view pattern, const Environment& environment) {
  Paths places;
  for (const fs::path& note : glob_under(places_folder(environment), pattern)) {
    if (const fs::path place = read_settings_file(note); place.is_absolute() && is_folder(place)) {
      append_once(places, place);
    }
  }
  return places;
}

/// A folder that lies in another one would be searched twice. A hidden one is not searched there.
Paths outermost(const Paths& folders) {
  Paths kept = folders;
  std::erase_if(kept, [&](const fs::path& folder) {
    return std::ranges::any_of(folders, [&](const fs::path& other) {
      return other != folder && is_within(folder, other) &&
             !contains_text("/" + folder.lexically_relative(other).native(), "/.");
    });
  });
  return kept;
}

}  // namespace

void note_install_places(const Strings& command, const Project& project,
                         const Environment& environment) {
  static const Pattern target_of_pip(R"( --target[= ]["']?([^\s"';&|]+))");
  try {
    const std::string text = join(command, " ");
    Paths places = python_sites_of(text, environment);
    for (const std::string& target :
         contains_text(text, "pip") ? target_of_pip.find_all(text) : Strings()) {
      places.push_back(expand_folder(target, environment));
    }
    for (const fs::path& prefix : install_prefixes(text, project, environment)) {
      for (const char* name : {"bin", "sbin", "lib", "lib64", "libexec"}) {
        places.push_back(prefix / name);
      }
    }
    for (const fs::path& place : places) {
      const fs::path note =
          places_folder(environment) /
          format("{}-{}", short_hash(project.root().native()), short_hash(place.native()));
      if (!is_within(place, environment.cache_folder()) && !is_file(note)) {
        make_folders(note.parent_path());
        write_file(note, place.native());
      }
    }
  } catch (const std::runtime_error&) {
    return;  // a repair that needs no store must work without one, as on a full disk
  }
}

Paths places_of_built_files(const Project& project, const Environment& environment) {
  Paths places = noted_places(short_hash(project.root().native()) + "-*", environment);
  append_once(places, project.root());
  return outermost(places);
}

Paths all_install_places(const Environment& environment) {
  return outermost(noted_places("*", environment));
}

}  // namespace underpin
