#include "python/pyenv.h"

namespace underpin {
namespace {

constexpr std::uint64_t most_version_file_bytes = 4096;

/// PYENV_VERSION, or else the nearest .python-version, or else the global choice.
std::string chosen_versions(const fs::path& pyenv, const Environment& environment,
                            const Root& root) {
  if (const std::string chosen = environment.get("PYENV_VERSION").value_or(""); !chosen.empty()) {
    return replace_all(chosen, ":", " ");
  }
  for (fs::path folder = root.real_path(".");; folder = folder.parent_path()) {
    if (auto chosen = root.read(folder / ".python-version", most_version_file_bytes)) {
      return *chosen;
    }
    if (folder == folder.parent_path()) {
      return root.read(pyenv / "version", most_version_file_bytes).value_or("");
    }
  }
}

/// A choice such as 3.11 stands for the newest 3.11.N, and 3.13t for the newest 3.13.Nt.
std::string installed_version(const std::string& choice, Strings installed) {
  if (contains(installed, choice)) {
    return choice;
  }
  const std::string suffix = choice.ends_with('t') ? "t" : "";
  const std::string start = choice.substr(0, choice.size() - suffix.size()) + '.';
  std::erase_if(installed, [&](const std::string& name) {
    const std::size_t end =
        std::min(name.find_first_not_of("0123456789.", start.size()), name.size());
    return !name.starts_with(start) || name.substr(end) != suffix;
  });
  return installed.empty() ? choice : std::ranges::max(installed, version_less);
}

}  // namespace

std::optional<fs::path> behind_pyenv_shim(const fs::path& program, const Environment& environment,
                                          const Root& root) {
  const fs::path shims = program.parent_path();
  const fs::path versions = shims.parent_path() / "versions";
  if (shims.filename() != "shims" || !root.is_folder(versions)) {
    return std::nullopt;
  }
  const std::string choices = chosen_versions(shims.parent_path(), environment, root);
  for (const std::string_view choice : words(choices)) {
    fs::path candidate = versions /
                         installed_version(std::string(choice), root.list_folder(versions)) /
                         "bin" / program.filename();
    // As in pyenv, a clone's .python-version cannot name a program of its own by a path.
    if (is_within(candidate, versions) && root.is_file(candidate)) {
      return candidate;
    }
  }
  // What pyenv calls `system` is the next one on PATH.
  for (const fs::path& folder : environment.path_list("PATH")) {
    if (folder != shims && root.is_program(folder / program.filename())) {
      return folder / program.filename();
    }
  }
  return std::nullopt;
}

}  // namespace underpin
