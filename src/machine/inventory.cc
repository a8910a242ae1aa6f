#include "machine/inventory.h"

#include <set>

#include "base/pattern.h"
#include "machine/conda.h"
#include "machine/toolchain.h"
#include "python/pyenv.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

constexpr std::size_t most_of_a_family = 32;

void add_globbed(Paths& folders, const fs::path& top, std::string_view pattern) {
  std::ranges::copy(glob_under(top, pattern), std::back_inserter(folders));
}

Paths inventory_folders(const Environment& environment) {
  Paths folders = program_folders(environment);
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const fs::path prefix = environment.get(variable).value_or(""); prefix.is_absolute()) {
      folders.push_back(prefix / "bin");
    }
  }
  for (const char* pattern : {"usr/local/bin", "usr/bin", "usr/local/cuda*/bin", "opt/cuda*/bin",
                              "opt/rh/*/root/usr/bin"}) {
    add_globbed(folders, "/", pattern);
  }
  if (const auto home = environment.home()) {
    add_globbed(folders, environment.get("PYENV_ROOT").value_or(*home / ".pyenv"),
                "versions/*/bin");
    for (const fs::path& prefix : registered_conda_prefixes(*home)) {
      folders.push_back(prefix / "bin");
    }
  }
  return folders;
}

/// Empty for any other program. A name may carry a version, or conda's target.
std::string family_of_program(const std::string& name) {
  static const Pattern spelling(
      R"(^(?:\w+-conda\w*-linux-gnu-)?(?P<family>[a-z+]+)(?:-?\d+(?:\.\d+)*)?$)");
  const auto is_in_name = [&](std::string_view family) { return contains_text(name, family); };
  auto groups =
      std::ranges::any_of(tool_families, is_in_name) ? spelling.match(name) : std::nullopt;
  return groups && contains(tool_families, (*groups)["family"]) ? (*groups)["family"] : "";
}

/// Programs that pass the call on to another, which may change while they stay the same.
bool is_wrapper(const fs::path& program) {
  int unreadable = 0;
  const fs::path file = real_path(program);
  constexpr std::array dispatchers = {"ccache", "sccache", "distcc", "icecc", "snap", "mise"};
  return contains(dispatchers, file.filename()) ||
         MappedFile(file, unreadable).bytes().starts_with("#!");
}

class ToolList {
 public:
  explicit ToolList(const Prober& prober) : prober_(prober) {}

  void add(const std::string& family, const fs::path& path, bool is_default) {
    const auto kin = static_cast<std::size_t>(std::ranges::count(tools, family, &Tool::family));
    if (kin == most_of_a_family || !is_program(path) ||
        !seen_.emplace(family, real_path(path)).second) {
      return;
    }
    const Trial banner = ask_banner(path, "--version", prober_);
    const Tool tool{family, path, banner.succeeded() ? version_in_banner(banner.output) : "",
                    is_default};
    const auto is_wrapped = [&](const Tool& other) {
      return other.family == family && other.version == tool.version && is_wrapper(path);
    };
    if (is_default || (!tool.version.empty() && std::ranges::none_of(tools, is_wrapped))) {
      tools.push_back(tool);
    }
  }

  ToolCopies tools;

 private:
  const Prober& prober_;
  std::set<std::pair<std::string, fs::path>> seen_;
};

}  // namespace

Paths program_folders(const Environment& environment) {
  Paths folders = environment.get("PATH") ? environment.path_list("PATH") : Paths{"/usr/bin"};
  std::erase_if(folders, [](const fs::path& folder) { return !folder.is_absolute(); });
  return folders;
}

std::optional<fs::path> first_on_path(std::string_view name, const Environment& environment) {
  for (const fs::path& folder : program_folders(environment)) {
    fs::path path = folder / name;
    if (!is_program(path)) {
      continue;
    }
    if (folder.filename() != "shims" || !is_folder(folder / "../versions")) {
      return path;
    }
    const auto behind = behind_pyenv_shim(path, environment, Root());
    return behind && behind->is_absolute() ? behind : std::nullopt;
  }
  return std::nullopt;
}

Trial ask_banner(const fs::path& program, const std::string& flag, const Prober& prober) {
  const auto ask = [&] { return prober.run({program, flag}); };
  return is_wrapper(program) ? ask() : prober.remember(flag + file_stamp(program), ask);
}

ToolCopies observe_tools(const Prober& prober) {
  const Environment& environment = prober.environment();
  ToolList list(prober);
  list.add("python", first_on_path("python3", environment).value_or(""), true);
  for (const std::string_view family : tool_families) {
    list.add(std::string(family), first_on_path(family, environment).value_or(""), true);
  }
  std::set<fs::path> listed;
  for (const fs::path& folder : inventory_folders(environment)) {
    if (folder.filename() == "shims" || !listed.insert(real_path(folder)).second) {
      continue;
    }
    for (const std::string& name : list_folder(folder)) {
      if (const std::string family = family_of_program(name); !family.empty()) {
        list.add(family, folder / name, false);
      }
    }
  }
  return list.tools;
}

ToolCopies tools_of(const ToolCopies& tools, std::string_view family) {
  ToolCopies found;
  std::ranges::copy_if(tools, std::back_inserter(found),
                       [&](const Tool& tool) { return tool.family == family; });
  return found;
}

std::optional<Tool> default_tool(const ToolCopies& tools, std::string_view family) {
  const auto found = std::ranges::find_if(
      tools, [&](const Tool& tool) { return tool.family == family && tool.is_default; });
  return found == tools.end() ? std::nullopt : std::optional(*found);
}

}  // namespace underpin
