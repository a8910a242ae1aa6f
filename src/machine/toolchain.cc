#include "machine/toolchain.h"

#include "base/pattern.h"
#include "machine/copies.h"
#include "system/mapped_file.h"
#include "system/trial.h"

namespace underpin {
namespace {

constexpr std::size_t most_tools_asked = 16;

std::string ask_version(const fs::path& tool, const Environment& environment) {
  const Trial answer =
      run_trial({{tool, "--version"}, helper_environment(environment)}, time_to_answer);
  return answer.succeeded() ? version_in_banner(answer.output) : "";
}

/// PATH, and then prefixes that are no part of the project, whose programs may be anyone's.
Paths tool_folders(const Environment& environment) {
  Paths folders = environment.path_list("PATH");
  for (const fs::path& folder : glob_under("/opt/rh", "*/root/usr/bin")) {
    append_once(folders, folder);
  }
  const fs::path project = real_path(".");
  const bool is_project = project != "/" && project != environment.home();
  for (const fs::path& folder : likely_folders(Need::Kind::program, environment)) {
    if (folder.filename() == "bin" && !(is_project && is_within(real_path(folder), project))) {
      append_once(folders, folder);
    }
  }
  return folders;
}

}  // namespace

std::string version_in_banner(std::string_view banner) {
  // Compilers put a vendor's version in brackets first, and nvcc its year.
  static const Pattern version(
      R"((?:^|release |[Vv]ersion:? +|\) |[a-zL] )(\d+\.\d+(?:\.\d+)?)(?:[\s,.+a-z-]|$))");
  const std::size_t vendor_end = banner.substr(0, banner.find('\n')).find(") ");
  const Strings found =
      version.find_all(banner.substr(vendor_end == std::string::npos ? 0 : vendor_end));
  return found.empty() ? "" : found.front();
}

std::vector<InstalledTool> find_tools(const std::string& name, const Environment& environment) {
  constexpr std::array well_known = {"autoconf", "automake", "bison", "clang", "cmake", "g++",
                                     "gcc",      "gfortran", "meson", "ninja", "nvcc",  "swig"};
  if (!contains(well_known, name)) {
    return {};
  }
  const Pattern spelling(format(R"(^(?:\w+-conda\w*-linux-gnu-)?{}(?:-?\d+(?:\.\d+)*)?$)",
                                replace_all(name, "+", "\\+")));
  std::vector<InstalledTool> tools;
  Paths seen;
  for (const fs::path& folder : tool_folders(environment)) {
    for (const std::string& file : list_folder(folder)) {
      const fs::path path = folder / file;
      if (!contains_text(file, name) || !spelling.found_in(file) || !is_program(path) ||
          contains(seen, real_path(path)) || seen.size() == most_tools_asked) {
        continue;
      }
      seen.push_back(real_path(path));
      if (std::string version = ask_version(path, environment); !version.empty()) {
        tools.push_back({path, std::move(version)});
      }
    }
  }
  return tools;
}

std::optional<std::string> newest_gcc_for(const fs::path& nvcc) {
  static const Pattern refusal(R"(#if __GNUC__ > (\d+)\s+#error -- unsupported GNU)");
  const fs::path prefix = real_path(nvcc).parent_path().parent_path();
  for (const char* place : {"include/crt/host_config.h", "targets/*/include/crt/host_config.h",
                            "include/host_config.h"}) {
    for (const fs::path& header : glob_under(prefix, place)) {
      int unreadable = 0;
      const Strings found = refusal.find_all(MappedFile(header, unreadable).bytes());
      if (!found.empty()) {
        return found.front();
      }
    }
  }
  return std::nullopt;
}

}  // namespace underpin
