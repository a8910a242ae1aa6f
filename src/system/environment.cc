#include "system/environment.h"

#include <unistd.h>

namespace underpin {
namespace {

/// What glibc's execvp searches when PATH is unset.
constexpr const char* default_path = "/bin:/usr/bin";

}  // namespace

Environment Environment::of_this_process() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return Environment(std::move(variables));
}

std::optional<std::string> Environment::get(std::string_view name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? std::nullopt : std::optional(found->second);
}

Paths Environment::path_list(std::string_view name) const {
  const std::string value = get(name).value_or("");
  Paths entries;
  for (const std::string_view entry : split(value, list_separators(name))) {
    if (!entry.empty()) {
      entries.emplace_back(entry);
    }
  }
  return entries;
}

void Environment::append_path(const std::string& name, const fs::path& folder) {
  if (!contains(path_list(name), folder)) {
    const std::string before = get(name).value_or(name == "PATH" ? default_path : "");
    set(name, before.empty() ? folder.native() : format("{}:{}", before, folder));
  }
}

void Environment::remove_path(const std::string& name, const fs::path& folder) {
  const std::string list = get(name).value_or("");
  Strings kept;
  for (const std::string_view entry : split(list, list_separators(name))) {
    if (fs::path(entry) != folder) {
      kept.emplace_back(entry);
    }
  }
  if (join(kept, ":").empty()) {
    unset(name);
  } else {
    set(name, join(kept, ":"));
  }
}

void Environment::prepend_path(const std::string& name, const fs::path& folder) {
  const std::string before = get(name).value_or(name == "PATH" ? default_path : "");
  set(name, before.empty() ? folder.native() : format("{}:{}", folder, before));
}

std::optional<fs::path> Environment::find_program(std::string_view name) const {
  if (contains(name, '/')) {
    return is_program(name) ? std::optional<fs::path>(name) : std::nullopt;
  }
  const std::string path = get("PATH").value_or(default_path);
  for (const std::string_view folder : split(path, ":")) {
    fs::path candidate = fs::path(folder.empty() ? "." : folder) / name;
    if (is_program(candidate)) {
      return candidate;
    }
  }
  return std::nullopt;
}

std::optional<fs::path> Environment::home() const {
  const fs::path folder = get("HOME").value_or("");
  return folder.is_absolute() ? std::optional(folder) : std::nullopt;
}

fs::path Environment::temporary_folder() const {
  const std::string named = get("TMPDIR").value_or("");
  return named.empty() ? "/tmp" : fs::absolute(named);
}

fs::path Environment::cache_folder() const { return own_folder("XDG_CACHE_HOME", ".cache"); }

fs::path Environment::state_folder() const { return own_folder("XDG_STATE_HOME", ".local/state"); }

fs::path Environment::data_folder() const { return own_folder("XDG_DATA_HOME", ".local/share"); }

std::optional<fs::path> Environment::config_folder() const {
  const bool has_one = home() || fs::path(get("XDG_CONFIG_HOME").value_or("")).is_absolute();
  return has_one ? std::optional(own_folder("XDG_CONFIG_HOME", ".config")) : std::nullopt;
}

fs::path Environment::own_folder(std::string_view variable, std::string_view under_home) const {
  if (const fs::path base = get(variable).value_or(""); base.is_absolute()) {
    return (base / "underpin").lexically_normal();
  }
  if (const auto folder = home()) {
    return (*folder / under_home / "underpin").lexically_normal();
  }
  throw Error(format("neither HOME nor {} is set to a folder for underpin's files; set one of them",
                     variable));
}

}  // namespace underpin
