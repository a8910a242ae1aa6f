#include "supply/cuda_release.h"

#include "base/pattern.h"
#include "base/version_range.h"
#include "elf/elf_file.h"
#include "knowledge/upstream.h"
#include "machine/cuda_stack.h"
#include "python/site.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

constexpr const char* runtime_header = "cuda_runtime_api.h";

/// Empty unless these are the headers of a toolkit.
std::string major_of_headers(const fs::path& folder) {
  static const Pattern version(R"(#\s*define\s+CUDART_VERSION\s+(\d+)\d{3}\b)");
  int absent = 0;
  const Strings found = version.find_all(MappedFile(folder / runtime_header, absent).bytes());
  return found.empty() ? "" : found.front();
}

/// The major release of CUDA, if only one has the soname.
std::optional<std::string> major_with_soname(const std::string& soname) {
  for (const Upstream& each : upstream_of({Need::Kind::library, soname})) {
    const bool tells = major_of(each.first) == major_of(each.last) ||
                       (each.last.empty() && soname.ends_with(".so." + major_of(each.first)) &&
                        matches_any({"libcudart.*", "libcublas*", "libnv*"}, soname));
    if (each.project == "CUDA" && !each.first.empty() && tells) {
      return major_of(each.first);
    }
  }
  return std::nullopt;
}

bool is_built_for_each_cuda(const Need& need) {
  return need.kind != Need::Kind::program &&
         std::ranges::any_of(upstream_of(need), [](const Upstream& each) {
           return contains(Strings{"CUDA", "cuDNN", "NCCL"}, each.project);
         });
}

/// A program may load libraries of two toolkits, so the soname has the last word.
bool may_be_of_release(const Need& need, const std::string& major) {
  return !major_with_soname(need.name) &&
         std::ranges::none_of(upstream_of(need), [&](const Upstream& each) {
           return each.project == "CUDA" &&
                  (version_less(major, major_of(each.first)) ||
                   (!each.last.empty() && version_less(major_of(each.last), major)));
         });
}

/// The include folder of the toolkit that the build names, or else of the one that is selected.
fs::path headers_of_toolkit_in_use(const Need& need, const Environment& environment) {
  Paths folders = need.include_folders;
  const auto add = [&](const Paths& more) {
    folders.insert(folders.end(), more.begin(), more.end());
  };
  std::vector<Toolkit> selected;
  if (const auto nvcc = environment.find_program(environment.get("CUDACXX").value_or("nvcc"))) {
    selected.push_back({*nvcc, real_path(*nvcc).parent_path().parent_path()});
  }
  add(header_folders(environment, selected));
  for (const fs::path& prefix : environment.path_list("CUDA_PATH")) {
    add({prefix / "include"});
  }
  add({"/usr/local/cuda/include"});
  for (const fs::path& folder : folders) {
    if (!major_of_headers(folder).empty()) {
      return real_path(folder / runtime_header).parent_path();  // `folder` may hold links alone
    }
  }
  return {};
}

/// Of the toolkit whose include or library folder this is, or is just below. Empty for any other.
std::string major_of_toolkit_around(const fs::path& folder) {
  const fs::path above = real_path(folder).parent_path();
  const bool is_below = matches_any({"include", "lib", "lib64"}, above.filename());
  return major_of_headers((is_below ? above.parent_path() : above) / "include");
}

/// Of cuDNN, NCCL or a wheel's part of a toolkit. NVIDIA's wheels have it in their names; of two in
/// one folder, nobody knows whose files these are.
std::string major_of_add_on(const Copy& copy, const Need& need) {
  static const Pattern wheel_name(R"(_cu(\d+)-)");
  if (const auto site = site_folder_above(copy.folder)) {
    const Paths wheels =
        glob_under(*site, format("nvidia_{}_cu*.dist-info", copy.folder.parent_path().filename()));
    if (wheels.size() == 1) {
      return join(wheel_name.find_all(wheels.front().filename().native()), "");
    }
  }
  return need.kind == Need::Kind::header ? "" : cuda_used_by(copy.path()).value_or(CudaUse()).major;
}

}  // namespace

std::optional<CudaUse> cuda_used_by(const fs::path& file) {
  const ElfFile elf(file);
  for (const std::string& soname : elf.needed()) {
    if (const auto major = major_with_soname(soname)) {
      return CudaUse{*major, "also needs " + soname};
    }
  }
  // nvcc links the runtime statically by default, but its name is in the code for the GPU.
  static const Pattern compiler(R"(Cuda compilation tools, release (\d+)\.)");
  int unreadable = 0;
  const Strings majors = compiler.find_all(MappedFile(file, unreadable).bytes());
  if (majors.empty()) {
    return std::nullopt;
  }
  return CudaUse{std::ranges::max(majors, version_less), "has code from nvcc"};
}

Need with_cuda_release(Need need, const Environment& environment) {
  if (!need.cuda_major.empty() || !is_built_for_each_cuda(need)) {
    return need;
  }
  if (need.kind != Need::Kind::library) {
    const fs::path headers = headers_of_toolkit_in_use(need, environment);
    need.cuda_major = headers.empty() ? "" : major_of_headers(headers);
    need.toolkit_headers = is_part_of_toolkit(need) ? headers : "";
    return need;
  }
  return with_cuda_of_users(need, need.importers);
}

Need with_cuda_of_users(Need need, const Paths& users) {
  if (!is_built_for_each_cuda(need)) {
    return need;
  }
  for (const fs::path& user : users) {
    if (const auto use = cuda_used_by(user); use && may_be_of_release(need, use->major)) {
      need.cuda_major = use->major;
      break;
    }
  }
  return need;
}

Paths folders_in_toolkit(const Need& need) {
  return need.toolkit_headers.empty()
             ? Paths()
             : folders_in_prefix(need.kind, need.toolkit_headers.parent_path());
}

std::optional<std::string> objection_to_cuda_release(const Copy& copy, const Need& need) {
  if (need.cuda_major.empty()) {
    return std::nullopt;
  }
  std::string major = is_part_of_toolkit(need) ? major_of_toolkit_around(copy.folder) : "";
  if (major.empty() && (!is_part_of_toolkit(need) || site_folder_above(copy.folder))) {
    major = major_of_add_on(copy, need);
  }
  if (!major.empty() && major != need.cuda_major) {
    return format("belongs to CUDA {}, but this needs CUDA {}", major, need.cuda_major);
  }
  if (need.toolkit_headers.empty()) {
    return std::nullopt;
  }
  const fs::path file = real_path(copy.path());
  const Copies own = find_copies(need, folders_in_toolkit(need));
  const bool is_own =
      std::ranges::any_of(own, [&](const Copy& one) { return real_path(one.path()) == file; });
  const bool is_packaged = is_within(file, "/usr/include") || is_within(file, "/usr/lib");
  const bool is_vendored = major.empty() && is_within(file, real_path("."));
  if (is_own || is_vendored || (own.empty() && !is_packaged)) {
    return std::nullopt;
  }
  return format("is not from the build's CUDA toolkit, {}", need.toolkit_headers.parent_path());
}

}  // namespace underpin
