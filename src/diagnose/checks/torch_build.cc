#include "diagnose/checks/torch_build.h"

#include "base/version_range.h"
#include "diagnose/checks/build_folder.h"
#include "diagnose/checks/missing_module.h"
#include "diagnose/checks/toolkit_choice.h"
#include "environments/builds.h"
#include "knowledge/compatibility.h"
#include "python/site.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

/// torch's headers include those of these libraries. Its CMake package links the others too.
const Strings packages_for_headers = {"libcublas-dev", "libcusolver-dev", "libcusparse-dev"};
const Strings packages_for_cmake = {"cuda-driver-dev", "cuda-nvrtc-dev", "cuda-nvtx-dev",
                                    "libcufft-dev", "libcurand-dev"};
constexpr const char* header_of_libraries = "cublas_v2.h";

std::optional<TorchBuild> torch_in(const fs::path& folder, bool is_for_cmake) {
  const std::optional<FrameworkBuild> build = build_in_folder(folder);
  return build ? std::optional(TorchBuild{folder, build->cuda, is_for_cmake}) : std::nullopt;
}

/// The one that the build's Python imports, if it has a CMake package.
std::optional<TorchBuild> torch_of_python(const Failure& failure) {
  const fs::path python = python_of_build(failure);
  try {
    for (const fs::path& site :
         PythonInstallation::find(python, failure.environment, Root()).search_path) {
      if (is_file(site / "torch/__init__.py")) {
        return is_file(site / "torch/share/cmake/Torch/TorchConfig.cmake")
                   ? torch_in(site / "torch", /*is_for_cmake=*/true)
                   : std::nullopt;
      }
    }
  } catch (const Error&) {
    return std::nullopt;  // there is no Python
  }
  return std::nullopt;
}

/// The folders of the NVIDIA wheels beside torch. They have the very headers that it was built
/// with.
Paths headers_in_wheels(const TorchBuild& torch) {
  Paths folders;
  for (const std::string& part :
       Strings{"cu" + major_of(torch.cuda), "cublas", "cufft", "curand", "cusolver", "cusparse"}) {
    if (fs::path folder = torch.folder.parent_path() / "nvidia" / part / "include";
        is_folder(folder)) {
      folders.push_back(std::move(folder));
    }
  }
  return first_file_in(folders, header_of_libraries).empty() ? Paths() : folders;
}

std::vector<Exposure>& exposures_of(Remedy& remedy) {
  return std::get<Adjust>(remedy.action).effects.exposures;
}

Remedy with_headers(Remedy remedy, const Paths& folders) {
  for (const fs::path& folder : folders) {
    for (const char* variable : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
      exposures_of(remedy).push_back(
          {variable, Exposure::Mode::append, Exposure::Base::machine, folder});
    }
  }
  return remedy;
}

struct ToolkitOffer {
  Remedy remedy;
  std::string version;
};

/// torch itself accepts any release of its major. Where the build has such a one and still fails,
/// only the very release can help.
std::vector<ToolkitOffer> toolkits_for_torch(const TorchBuild& torch, bool must_be_exact,
                                             const Failure& failure) {
  const Paths wheels = torch.is_for_cmake ? Paths() : headers_in_wheels(torch);
  std::vector<Toolkit> toolkits = installed_toolkits(failure);
  std::erase_if(toolkits, [&](const Toolkit& toolkit) {
    return (must_be_exact ? toolkit.version != torch.cuda
                          : major_of(toolkit.version) != major_of(torch.cuda)) ||
           (torch.is_for_cmake && !has_header(toolkit, header_of_libraries));
  });
  std::ranges::stable_partition(toolkits,
                                [&](const Toolkit& one) { return one.version == torch.cuda; });

  std::vector<ToolkitOffer> offers;
  if (!toolkits.empty()) {
    const Toolkit& best = toolkits.front();
    offers.push_back({with_headers(using_toolkit(best, failure),
                                   has_header(best, header_of_libraries) ? Paths() : wheels),
                      best.version});
  }
  Strings packages = wheels.empty() ? packages_for_headers : Strings();
  if (torch.is_for_cmake) {
    packages.insert(packages.end(), packages_for_cmake.begin(), packages_for_cmake.end());
  }
  if (const auto fetched = fetching_toolkit(must_be_exact ? torch.cuda : major_of(torch.cuda),
                                            torch.cuda, packages, failure)) {
    offers.push_back({with_headers(*fetched, wheels), torch.cuda});
  }
  return offers;
}

bool is_of_same_major(const std::optional<Toolkit>& toolkit, const TorchBuild& torch) {
  return toolkit && major_of(toolkit->version) == major_of(torch.cuda);
}

/// Whether torch's CMake package would find it, and all that it needs in it.
bool suits_cmake(const std::optional<Toolkit>& toolkit, const TorchBuild& torch) {
  return toolkit && is_of_same_major(toolkit, torch) && toolkit->is_on_path &&
         has_header(*toolkit, header_of_libraries);
}

void describe_toolkit(Finding& finding, const TorchBuild& torch,
                      const std::optional<Toolkit>& toolkit) {
  finding.observe(
      format("{}, and {}", torch.account(),
             toolkit ? format("the build's nvcc is {} ({})", toolkit->nvcc, toolkit->version)
                     : "the build has no nvcc"));
}

/// What torch.cuda.get_arch_list() gives, as far as that toolkit compiles for it, and in the form
/// of TORCH_CUDA_ARCH_LIST. Empty if it is not known.
std::string architecture_list(const TorchBuild& torch, const std::string& toolkit_version) {
  static const Pattern flags(R"(\x00(sm_\d+[af]?(?: (?:sm|compute)_\d+[af]?)*)\x00)");
  static const Pattern number(R"(sm_(\d+))");
  int absent = 0;
  const Strings lists =
      flags.find_all(MappedFile(torch.folder / "lib/libtorch_python.so", absent).bytes());
  const ToolkitRelease* release = toolkit_release(toolkit_version);
  if (lists.empty() || release == nullptr) {
    return "";
  }
  Strings names;
  for (const std::string& digits :
       number.find_all(std::ranges::max(lists, {}, &std::string::size))) {
    if (const auto built = Capability::parse(digits);
        built && contains(release->architectures, *built)) {
      append_once(names, format("{}.{}", built->generation(), built->number % 10));
    }
  }
  return names.empty() ? "" : join(names, ";") + "+PTX";
}

/// cpp_extension.load does not check the release of nvcc, so that is put right at the same time.
void offer_architectures(Finding& finding, const TorchBuild& torch, const Failure& failure) {
  const std::optional<Toolkit> toolkit = toolkit_in_use(failure);
  std::vector<ToolkitOffer> offers;
  if (is_of_same_major(toolkit, torch)) {
    offers = {{{"", "", false, Adjust{}}, toolkit.value().version}};
  } else {
    describe_toolkit(finding, torch, toolkit);
    offers = toolkits_for_torch(torch, /*must_be_exact=*/false, failure);
  }
  for (auto& [remedy, version] : offers) {
    const std::string list = architecture_list(torch, version);
    if (list.empty()) {
      continue;
    }
    const bool is_all = remedy.summary.empty();
    remedy.summary = format("compile for the GPUs that torch is built for, {}{}{}", list,
                            is_all ? "" : ", and ", remedy.summary);
    remedy.command =
        is_all ? "export TORCH_CUDA_ARCH_LIST=" + shell_quote(list) : failure.fix_command();
    exposures_of(remedy).push_back(Exposure::setting("TORCH_CUDA_ARCH_LIST", list));
    finding.remedies.push_back(remedy);
  }
}

/// A project that brings its own libtorch means that one.
bool has_own_libtorch() {
  return std::ranges::any_of(find_copies({Need::Kind::cmake_package, "Torch"}, project_folders()),
                             [](const Copy& copy) { return !site_folder_above(copy.folder); });
}

/// torch's package enables CUDA, with any toolkit that it finds.
std::vector<Remedy> ways_to_give_cmake(Finding& finding, const TorchBuild& torch,
                                       const Failure& failure) {
  const fs::path packages = torch.folder / "share/cmake";
  const std::string summary = format("put {} on CMAKE_PREFIX_PATH", short_path(packages));
  const Exposure exposure{"CMAKE_PREFIX_PATH", Exposure::Mode::append, Exposure::Base::machine,
                          packages};
  const std::optional<Toolkit> toolkit =
      torch.cuda.empty() ? std::nullopt : toolkit_in_use(failure);
  if (torch.cuda.empty() || suits_cmake(toolkit, torch)) {
    return {{summary, shell_append("CMAKE_PREFIX_PATH", packages.native()), false,
             Adjust{{{exposure}}}}};
  }
  describe_toolkit(finding, torch, toolkit);
  std::vector<Remedy> remedies;
  for (auto& [remedy, version] : toolkits_for_torch(torch, /*must_be_exact=*/false, failure)) {
    remedy.summary = format("{}, and {}", summary, remedy.summary);
    remedy.command = failure.fix_command();
    exposures_of(remedy).push_back(exposure);
    remedies.push_back(remedy);
  }
  remedies.push_back(
      {format("to fix this permanently, install CUDA {}, and {}", torch.cuda, summary)});
  return remedies;
}

bool offer_cmake_package(Finding& finding, const Failure& failure) {
  const std::optional<TorchBuild> torch = torch_of_python(failure);
  if (!torch || has_own_libtorch()) {
    return false;
  }
  finding.observe(format("the torch of {} has it, in a folder that CMake does not search",
                         python_of_build(failure)));
  finding.remedies = ways_to_give_cmake(finding, *torch, failure);
  return true;
}

/// CMake searches beside each folder on PATH, and so takes the torch of a conda environment that
/// lies behind the active virtual one.
bool blame_torch_behind_path(Finding& finding, const Clue& clue, const Failure& failure) {
  if (!contains_text(clue.line.text, "torch") && !contains_text(clue.line.text, "c10")) {
    return false;
  }
  CmakeCache cache = cmake_cache_of(failure);
  const fs::path prefix = plain_folder(fs::path(cache["Torch_DIR"]) / "../../..");
  const std::string chosen =
      format("{} {} {}", join(failure.command, " "), cache["CMAKE_PREFIX_PATH"],
             failure.environment.get("CMAKE_PREFIX_PATH").value_or(""));
  if (!contains(failure.environment.path_list("PATH"), prefix / "bin") ||
      !is_conda_prefix(prefix) || !contains_text(clue.line.text, prefix.native() + '/') ||
      contains_text(chosen, prefix.native())) {
    return false;
  }
  const std::optional<TorchBuild> own = torch_of_python(failure);
  if (!own || is_within(real_path(own->folder), real_path(prefix))) {
    return false;
  }
  finding.cause = Cause::environment_shadowing;
  finding.subject = "torch";
  finding.summary =
      format("CMake uses the torch of {}, not the torch of the active Python", prefix);
  finding.observe(format("{} imports {}", python_of_build(failure), short_path(own->folder)));
  finding.remedies = ways_to_give_cmake(finding, *own, failure);
  for (Remedy& remedy : finding.remedies) {
    if (auto* adjust = std::get_if<Adjust>(&remedy.action)) {
      Strings entries = {"Torch_DIR",   "Caffe2_DIR",    "TORCH_LIBRARY",
                         "c10_LIBRARY", "C10_*_LIBRARY", "kineto_LIBRARY"};
      std::ranges::copy(adjust->effects.forgotten, std::back_inserter(entries));
      refresh_cache(adjust->effects, entries, failure);
      remedy.command = failure.fix_command();
    }
  }
  return true;
}

/// cpp_extension.load builds with any nvcc, and the module then needs the runtime of that one.
bool blame_toolkit_of_module(Finding& finding, const Clue& clue, const Failure& failure) {
  const std::optional<TorchBuild> torch = torch_of_build(clue, failure);
  const std::optional<Toolkit> toolkit = torch ? toolkit_in_use(failure) : std::nullopt;
  if (!torch || !toolkit || torch->is_for_cmake || is_of_same_major(toolkit, *torch) ||
      !clue.subject.starts_with("libcudart.so." + major_of(toolkit->version))) {
    return false;
  }
  finding.cause = Cause::cuda_version_mismatch;
  finding.subject = torch->cuda;
  finding.summary = format("the extension is built with CUDA {}, but torch with {}",
                           toolkit->version, torch->cuda);
  offer_toolkit_of_torch(finding, *torch, clue, failure);
  return true;
}

bool is_for_want_of_a_toolkit(const Clue& clue) {
  return (clue.cause == Cause::missing_tool && fs::path(clue.subject).filename() == "nvcc") ||
         (clue.cause == Cause::missing_target && clue.subject.starts_with("CUDA::")) ||
         (clue.cause == Cause::missing_package &&
          matches_any({"CUDA", "CUDA_*", "CUDAToolkit"}, clue.subject));
}

std::optional<TorchBuild> torch_in_evidence(const Clue& clue, const Failure& failure) {
  static const Pattern own_file(R"((/[^\s"':]+/torch)/(?:utils/cpp_extension\.py|include\b))");
  if (const fs::path package = cmake_cache_of(failure)["Torch_DIR"]; package.is_absolute()) {
    const Paths of_conda =
        glob_under(plain_folder(package / "../../.."), "lib/python3*/site-packages/torch");
    return torch_in(of_conda.empty() ? plain_folder(package / "../../..") : of_conda.back(),
                    /*is_for_cmake=*/true);
  }
  for (const std::string* text : {&clue.context, &failure.log.ending}) {
    if (const Strings folders = own_file.find_all(*text); !folders.empty()) {
      return torch_in(folders.back(), /*is_for_cmake=*/false);
    }
  }
  // setuptools prints no traceback for a program that is not there.
  const bool builds_extension =
      contains_text(failure.log.ending, "running build_ext") &&
      (contains_text(failure.log.opening, "No CUDA runtime is found, using CUDA_HOME") ||
       contains_text(read_settings_file(failure.folder_entered() / "setup.py"),
                     "torch.utils.cpp_extension"));
  const std::optional<TorchBuild> imported =
      builds_extension ? torch_of_python(failure) : std::nullopt;
  return imported ? torch_in(imported->folder, /*is_for_cmake=*/false) : std::nullopt;
}

}  // namespace

std::optional<TorchBuild> torch_of_build(const Clue& clue, const Failure& failure) {
  const std::optional<TorchBuild> torch = torch_in_evidence(clue, failure);
  return torch && !torch->cuda.empty() ? torch : std::nullopt;
}

void offer_toolkit_of_torch(Finding& finding, const TorchBuild& torch, const Clue& clue,
                            const Failure& failure) {
  const std::optional<Toolkit> toolkit = toolkit_in_use(failure);
  if (toolkit && toolkit->version == torch.cuda && !is_for_want_of_a_toolkit(clue)) {
    return;
  }
  describe_toolkit(finding, torch, toolkit);
  const bool must_be_exact =
      clue.cause == Cause::gpu_arch_unsupported ||
      (clue.cause == Cause::cuda_version_mismatch && is_of_same_major(toolkit, torch));
  for (const ToolkitOffer& offer : toolkits_for_torch(torch, must_be_exact, failure)) {
    finding.remedies.push_back(offer.remedy);
  }
}

bool blame_setup_for_torch(Finding& finding, const Clue& clue, const Failure& failure) {
  if (clue.cause == Cause::missing_package && clue.subject == "Torch") {
    return offer_cmake_package(finding, failure);
  }
  if (clue.cause == Cause::missing_library && clue.subject.starts_with("libcudart.so.")) {
    return blame_toolkit_of_module(finding, clue, failure);
  }
  const bool lacks_architecture = clue.traits.name == "no-architecture";
  if (!lacks_architecture && !is_for_want_of_a_toolkit(clue)) {
    return blame_torch_behind_path(finding, clue, failure);
  }
  const std::optional<TorchBuild> torch = torch_of_build(clue, failure);
  if (!torch) {
    return false;
  }
  if (lacks_architecture) {
    offer_architectures(finding, *torch, failure);
    return finding.is_repairable();
  }
  if (suits_cmake(toolkit_in_use(failure), *torch)) {
    return false;
  }
  blame_cuda_home(finding, clue, failure);
  if (clue.subject == "CUDA") {
    finding.summary = "torch cannot find a CUDA toolkit to build with";
  }
  offer_toolkit_of_torch(finding, *torch, clue, failure);
  finding.remedies.push_back({format(
      "to fix this permanently, install CUDA {}, and set CUDA_HOME and PATH to it", torch->cuda)});
  return true;
}

}  // namespace underpin
