#include "machine/cuda_stack.h"

#include "base/pattern.h"
#include "base/platform.h"
#include "machine/cuda_answer.h"
#include "machine/host.h"
#include "machine/places.h"
#include "machine/tools.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

struct LibraryKind {
  std::string name;
  Strings headers;
  std::array<const char*, 3> macros;
  std::string version_function;
  /// From this version number on, the major counts ten thousands and no longer thousands.
  std::uint64_t first_wide_number;
  Strings majors;
};

const LibraryKind cudnn_kind{"cudnn",
                             {"cudnn_version.h", "cudnn.h"},
                             {"CUDNN_MAJOR", "CUDNN_MINOR", "CUDNN_PATCHLEVEL"},
                             "cudnnGetVersion",
                             90000,
                             {"9", "8", "7", "6", "5"}};
const LibraryKind nccl_kind{
    "nccl", {"nccl.h"}, {"NCCL_MAJOR", "NCCL_MINOR", "NCCL_PATCH"}, "ncclGetVersion", 20900, {"2"}};

std::string version_in_header(const fs::path& header, const LibraryKind& kind) {
  const std::string text = read_settings_file(header);
  Strings parts;
  for (const char* macro : kind.macros) {
    const Strings found = Pattern(format(R"(#\s*define\s+{}\s+(\d+))", macro)).find_all(text);
    if (found.empty()) {
      break;
    }
    parts.push_back(found.front());
  }
  return join(parts, ".");
}

/// The library is asked, since a wheel's copy has only the major in its name.
std::string version_of_library(const fs::path& library, const LibraryKind& kind,
                               const Prober& prober) {
  const Trial trial = prober.remember(kind.version_function + file_stamp(library), [&] {
    return prober.run_cuda_probe({"version", library, kind.version_function});
  });
  if (const std::uint64_t number = CudaAnswer::read(trial).version; number >= 1000) {
    const std::uint64_t unit = number >= kind.first_wide_number ? 10000 : 1000;
    return format("{}.{}.{}", number / unit, number % unit / 100, number % 100);
  }
  const std::string name = real_path(library).filename();
  const std::size_t suffix = name.find(".so.");
  return suffix == std::string::npos ? "" : name.substr(suffix + 4);
}

/// The soname that a link would record; without a file to link, those that may be installed.
Strings likely_sonames(const LibraryKind& kind, const fs::path& link, const std::string& version) {
  if (const ElfFile file(link); !file.soname().empty()) {
    return {std::string(file.soname())};
  }
  Strings sonames;
  if (!version.empty()) {
    sonames.push_back(format("lib{}.so.{}", kind.name, split(version, ".").front()));
  }
  for (const std::string& major : kind.majors) {
    append_once(sonames, format("lib{}.so.{}", kind.name, major));
  }
  return sonames;
}

CudaLibrary observe_library(const LibraryKind& kind, const std::vector<Toolkit>& toolkits,
                            Loader& loader, const Prober& prober) {
  CudaLibrary found;
  for (const fs::path& folder : header_folders(prober.environment(), toolkits)) {
    for (const std::string& name : kind.headers) {
      if (found.header.empty() && is_file(folder / name)) {
        found.header_version = version_in_header(folder / name, kind);
        found.header = found.header_version.empty() ? "" : folder / name;
      }
    }
  }
  const Paths folders = link_folders(prober.environment(), toolkits);
  const fs::path link = first_file_in(folders, format("lib{}.so", kind.name));
  for (const std::string& soname : likely_sonames(kind, link, found.header_version)) {
    const auto loaded = find_library(loader, soname);
    found.is_on_search_path = loaded.has_value();
    found.library = loaded ? fs::path(loaded->path) : first_file_in(folders, soname);
    if (!found.library.empty()) {
      found.library_version = version_of_library(found.library, kind, prober);
      break;
    }
  }
  return found;
}

Paths listed_folders(const Environment& environment, std::initializer_list<const char*> variables) {
  Paths folders;
  for (const char* variable : variables) {
    std::ranges::copy(environment.path_list(variable), std::back_inserter(folders));
  }
  return folders;
}

Paths build_prefixes(const Environment& environment, const std::vector<Toolkit>& toolkits) {
  Paths prefixes = listed_folders(
      environment, {"CUDNN_ROOT", "CUDNN_HOME", "NCCL_ROOT", "NCCL_HOME", "CMAKE_PREFIX_PATH"});
  if (!toolkits.empty() && toolkits.front().prefix != "/usr") {
    prefixes.push_back(toolkits.front().prefix);
  }
  std::ranges::copy(listed_folders(environment, {"CUDA_HOME", "CONDA_PREFIX"}),
                    std::back_inserter(prefixes));
  return prefixes;
}

/// A link or a script such as /usr/bin/nvcc says nothing of where the toolkit is.
fs::path nvcc_behind(const fs::path& nvcc, const Prober& prober) {
  static const Pattern folder(R"((?m)^#\$ _HERE_=(/.*)$)");
  for (const fs::path& path : {nvcc, real_path(nvcc)}) {
    if (is_file(path.parent_path() / "nvcc.profile")) {
      return path;
    }
  }
  const Strings told = folder.find_all(prober.run({nvcc, "--dryrun", "none"}).output);
  return told.empty() ? real_path(nvcc) : fs::path(told.front()) / "nvcc";
}

}  // namespace

std::vector<Toolkit> find_toolkits(const ToolCopies& tools, const Prober& prober) {
  std::vector<Toolkit> toolkits;
  Paths seen;
  const auto add = [&](const fs::path& nvcc, const std::string& version, bool is_on_path) {
    const fs::path own = nvcc_behind(nvcc, prober);
    if (!contains(seen, real_path(own))) {
      seen.push_back(real_path(own));
      toolkits.push_back({is_on_path ? nvcc : own, own.parent_path().parent_path(), version,
                          newest_gcc_for(own).value_or(newest_gcc_for(nvcc).value_or("")),
                          is_on_path});
    }
  };
  if (const fs::path named = prober.environment().get("CUDACXX").value_or("");
      named.is_absolute() && is_program(named)) {
    add(named, version_in_banner(ask_banner(named, "--version", prober).output), true);
  }
  for (const Tool& nvcc : tools_of(tools, "nvcc")) {
    add(nvcc.path, nvcc.version, nvcc.is_default);
  }
  return toolkits;
}

fs::path first_file_in(const Paths& folders, const std::string& name) {
  const auto found =
      std::ranges::find_if(folders, [&](const fs::path& folder) { return is_file(folder / name); });
  return found == folders.end() ? fs::path() : *found / name;
}

Paths header_folders(const Environment& environment, const std::vector<Toolkit>& toolkits) {
  Paths folders = listed_folders(environment, {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"});
  for (const fs::path& prefix : build_prefixes(environment, toolkits)) {
    folders.push_back(prefix / "include");
    std::ranges::copy(glob_under(prefix, "targets/*/include"), std::back_inserter(folders));
  }
  std::ranges::copy(system_include_folders(), std::back_inserter(folders));
  return folders;
}

Paths link_folders(const Environment& environment, const std::vector<Toolkit>& toolkits) {
  Paths folders = environment.path_list("LIBRARY_PATH");
  Paths prefixes = build_prefixes(environment, toolkits);
  prefixes.insert(prefixes.end(), {"/usr/local", "/usr"});
  for (const fs::path& prefix : prefixes) {
    folders.insert(folders.end(),
                   {prefix / "lib64", prefix / "lib" / host_triplet, prefix / "lib"});
  }
  return folders;
}

CudaStack observe_cuda_stack(const ToolCopies& tools, Loader& loader, const Prober& prober) {
  CudaStack stack{.toolkits = find_toolkits(tools, prober)};
  const fs::path home = prober.environment().get("CUDA_HOME").value_or("");
  for (const Toolkit& toolkit : stack.toolkits) {
    if (!home.empty() && real_path(toolkit.prefix) == real_path(home)) {
      stack.home_version = toolkit.version;
    }
  }
  stack.cudnn = observe_library(cudnn_kind, stack.toolkits, loader, prober);
  stack.nccl = observe_library(nccl_kind, stack.toolkits, loader, prober);
  return stack;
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
