#include "machine/tools.h"

#include <set>
#include <utility>

#include "base/pattern.h"
#include "machine/places.h"
#include "python/choice.h"
#include "python/pyenv.h"
#include "system/distinct_folders.h"
#include "system/mapped_file.h"
#include "system/parallel.h"
#include "system/project_code.h"

namespace underpin {
namespace {

constexpr std::size_t most_of_a_family = 32;

/// PATH, and then the prefixes where software is kept.
Paths tool_folders(const Environment& environment) {
  Paths folders = program_folders(environment);
  std::ranges::copy(glob_under("/opt/rh", "*/root/usr/bin"), std::back_inserter(folders));
  for (const fs::path& folder : Places(environment).installed_folders(Need::Kind::program)) {
    if (folder.filename() == "bin") {
      folders.push_back(folder);
    }
  }
  std::erase_if(folders, [](const fs::path& folder) { return folder.filename() == "shims"; });
  return distinct_folders(folders);
}

/// Empty for any other program. A name may carry a version, or conda's target.
std::string family_of_program(const std::string& name, const Strings& families) {
  static const Pattern spelling(
      R"(^(?:\w+-conda\w*-linux-gnu-)?(?P<family>[a-z+]+)(?:-?\d+(?:\.\d+)*)?$)");
  const auto is_in_name = [&](std::string_view family) { return contains_text(name, family); };
  auto groups = std::ranges::any_of(families, is_in_name) ? spelling.match(name) : std::nullopt;
  return groups && contains(families, (*groups)["family"]) ? (*groups)["family"] : "";
}

/// Programs that pass the call on to another, which may change while they stay the same.
bool is_wrapper(const fs::path& program) {
  int unreadable = 0;
  const fs::path file = real_path(program);
  constexpr std::array dispatchers = {"ccache", "sccache", "distcc", "icecc", "snap", "mise"};
  return contains(dispatchers, file.filename()) ||
         MappedFile(file, unreadable).bytes().starts_with("#!");
}

/// The programs that may be tools, each file once in a family. They have no version yet.
ToolCopies tool_candidates(const Strings& families, const Environment& environment) {
  ToolCopies candidates;
  std::set<std::pair<std::string, fs::path>> seen;
  const auto add = [&](const std::string& family, const fs::path& path, bool is_default) {
    if (is_program(path) && seen.emplace(family, real_path(path)).second) {
      candidates.push_back({family, path, "", is_default});
    }
  };
  if (contains(families, "python")) {
    add("python", default_python(environment).value_or(""), true);
  }
  for (const std::string& family : families) {
    add(family, first_on_path(family, environment).value_or(""), true);
  }
  const ProjectCode project_code(environment);
  for (const fs::path& folder : tool_folders(environment)) {
    for (const std::string& name : list_folder(folder)) {
      if (const std::string family = family_of_program(name, families);
          !family.empty() && !project_code.includes(folder / name)) {
        add(family, folder / name, false);
      }
    }
  }
  return candidates;
}

/// clang and clang++ are one program with one version, and it is slow to start.
bool is_same_clang(const Tool& one, const Tool& other) {
  if (!one.family.starts_with("clang") || !other.family.starts_with("clang")) {
    return false;
  }
  const fs::path file = real_path(one.path);
  return file == real_path(other.path) && file.filename().native().starts_with("clang") &&
         !is_wrapper(file);
}

void ask_versions(ToolCopies& tools, const Prober& prober) {
  std::vector<const Tool*> speakers;
  for (const Tool& tool : tools) {
    speakers.push_back(&*std::ranges::find_if(
        tools, [&](const Tool& other) { return &other == &tool || is_same_clang(tool, other); }));
  }
  in_parallel(tools.size(), [&](std::size_t index) {
    if (Tool& tool = tools[index]; speakers[index] == &tool) {
      const Trial banner = ask_banner(tool.path, "--version", prober);
      tool.version = banner.succeeded() ? version_in_banner(banner.output) : "";
    }
  });
  for (std::size_t index = 0; index < tools.size(); ++index) {
    tools[index].version = speakers[index]->version;
  }
}

bool has_room_for(const Tool& tool, const ToolCopies& tools) {
  return std::cmp_less(std::ranges::count(tools, tool.family, &Tool::family), most_of_a_family);
}

bool is_worth_listing(const Tool& tool, const ToolCopies& tools) {
  const auto is_wrapped = [&](const Tool& other) {
    return other.family == tool.family && other.version == tool.version && is_wrapper(tool.path);
  };
  return tool.is_default || (!tool.version.empty() && std::ranges::none_of(tools, is_wrapped));
}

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

std::string version_in_banner(std::string_view banner) {
  // Compilers put a vendor's version in brackets first, and nvcc its year.
  static const Pattern version(
      R"((?:^|release |[Vv]ersion:? +|\) |[a-zL] )(\d+\.\d+(?:\.\d+)?)(?:[\s,.+a-z-]|$))");
  const std::size_t vendor_end = banner.substr(0, banner.find('\n')).find(") ");
  const Strings found =
      version.find_all(banner.substr(vendor_end == std::string::npos ? 0 : vendor_end));
  return found.empty() ? "" : found.front();
}

ToolCopies find_tools(const Strings& families, const Prober& prober) {
  const ToolCopies candidates = tool_candidates(families, prober.environment());
  ToolCopies tools;
  // In batches, so that a family which is full is asked no more.
  for (auto next = candidates.begin(); next != candidates.end();) {
    ToolCopies batch;
    for (; next != candidates.end() && batch.size() < most_of_a_family; ++next) {
      if (has_room_for(*next, tools)) {
        batch.push_back(*next);
      }
    }
    ask_versions(batch, prober);
    for (const Tool& tool : batch) {
      if (has_room_for(tool, tools) && is_worth_listing(tool, tools)) {
        tools.push_back(tool);
      }
    }
  }
  return tools;
}

std::optional<fs::path> default_python(Environment environment) {
  const Paths folders = program_folders(environment);
  environment.set("PATH", join({folders.begin(), folders.end()}, ":"));
  const std::optional<fs::path> python = choose_python({}, environment);
  return python && python->is_absolute() && python->parent_path().filename() != "shims"
             ? python
             : std::nullopt;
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
