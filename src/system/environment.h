#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "system/files.h"

namespace underpin {

/// What a process has a limit on.
enum class Resource { open_files, locked_memory, address_space };

/// The loader takes more than colons.
inline std::string_view list_separators(std::string_view variable) {
  if (variable == "LD_PRELOAD") {
    return ": ";
  }
  return variable == "LD_LIBRARY_PATH" ? ":;" : ":";
}

/// Environment variables, and the limits and mounts of a process, as a value. underpin never
/// changes its own.
class Environment {
 public:
  using Variables = std::map<std::string, std::string, std::less<>>;

  Environment() = default;
  explicit Environment(Variables variables) : variables_(std::move(variables)) {}

  static Environment of_this_process();

  const Variables& variables() const { return variables_; }
  std::optional<std::string> get(std::string_view name) const;
  void set(const std::string& name, std::string value) { variables_[name] = std::move(value); }
  void unset(const std::string& name) { variables_.erase(name); }

  /// The entries of a search path, without the empty ones.
  Paths path_list(std::string_view name) const;

  /// Adds `folder` to the end of such a list unless it is there. It never adds an empty entry,
  /// which would mean the current directory.
  void append_path(const std::string& name, const fs::path& folder);

  /// Puts `folder` at the start of the list, even if it is further down already.
  void prepend_path(const std::string& name, const fs::path& folder);

  /// A list that has nothing left is unset.
  void remove_path(const std::string& name, const fs::path& folder);

  /// A program that is started with this environment gets raised_limit() as its soft limit.
  void raise_limit(Resource resource) { raised_limits_.push_back(resource); }
  const std::vector<Resource>& raised_limits() const { return raised_limits_; }

  /// A program that is started with this environment sees the prefix at /usr too; see overlay.h.
  void show_at_usr(fs::path prefix) { overlay_ = std::move(prefix); }
  const fs::path& overlay() const { return overlay_; }

  /// The file that execvp would run for `name`.
  std::optional<fs::path> find_program(std::string_view name) const;

  std::optional<fs::path> home() const;

  /// TMPDIR, unless that is unset or empty.
  fs::path temporary_folder() const;

  /// underpin's folders under the XDG base directories. An Error if there is no home for them.
  fs::path cache_folder() const;
  fs::path state_folder() const;
  fs::path data_folder() const;

  /// Nothing if there is no home for it.
  std::optional<fs::path> config_folder() const;

 private:
  fs::path own_folder(std::string_view variable, std::string_view under_home) const;

  Variables variables_;
  std::vector<Resource> raised_limits_;
  fs::path overlay_;
};

}  // namespace underpin
