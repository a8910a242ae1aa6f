#include "diagnose/checks/cuda_toolkit.h"

#include "base/version_range.h"
#include "diagnose/checks/installed_tools.h"
#include "diagnose/checks/toolkit_choice.h"
#include "diagnose/checks/torch_build.h"
#include "knowledge/compatibility.h"
#include "supply/install_command.h"

namespace underpin {
namespace {

constexpr std::size_t most_host_compilers_offered = 2;

/// nvcc reads NVCC_APPEND_FLAGS from 11.5 on, and its last -ccbin counts. An older one takes the
/// gcc on PATH, and that is the one which torch checks.
Adjust host_compiler_change(Exposure::Base base, const fs::path& compiler, const Clue& clue,
                            const Failure& failure) {
  const ToolCopies toolkits = copies_of_tool("nvcc", failure);
  const bool is_refused_by_torch = contains_text(clue.line.text, "current installed version of");
  if (is_refused_by_torch ||
      (!toolkits.empty() && version_less(toolkits.front().version, "11.5"))) {
    return {effects_of_using_gcc(base, compiler.parent_path(), compiler.filename(), failure)};
  }
  Adjust adjust{
      {{{"NVCC_APPEND_FLAGS", Exposure::Mode::add_word, base, compiler, {}, {}, "-ccbin="}}}};
  // The build may name another nvcc than the one on PATH, unless there is only one.
  const bool is_only_toolkit = std::ranges::all_of(
      toolkits, [&](const Tool& other) { return other.version == toolkits.front().version; });
  if (failure.environment.find_program("nvcc") && is_only_toolkit) {
    const bool needs_intrinsics = clue.subject.ends_with("intrin.h");
    adjust.probe = {{"nvcc", "-c"},
                    "probe.cu",
                    format("#include <cstring>\n#include <functional>\n#include <{}>\n",
                           needs_intrinsics ? "immintrin.h" : "cmath")};
  }
  return adjust;
}

/// Offers GCCs whose major is at most `newest`: those that are here, and then conda-forge's.
void offer_host_compilers(Finding& finding, const ToolCopies& compilers, std::uint64_t newest,
                          const Clue& clue, const Failure& failure) {
  ToolCopies accepted = tools_that(compilers, [&](const std::string& version) {
    return parse_number(major_of(version)) <= newest;
  });
  accepted.resize(std::min(accepted.size(), most_host_compilers_offered));
  for (const Tool& compiler : accepted) {
    finding.remedies.push_back(
        {format("give nvcc {}, which is GCC {}", compiler.path, compiler.version),
         "export NVCC_APPEND_FLAGS=" + shell_quote("-ccbin=" + compiler.path.native()), false,
         host_compiler_change(Exposure::Base::machine, compiler.path, clue, failure)});
  }
  constexpr std::uint64_t oldest_in_conda_forge = 8;
  if (accepted.empty() && newest >= oldest_in_conda_forge) {
    Adjust fetched = host_compiler_change(Exposure::Base::packages, "bin/g++", clue, failure);
    fetched.program = conda_program("g++", "gxx", format("<{}", newest + 1));
    finding.remedies.push_back({format("give nvcc a GCC up to {} from conda-forge", newest),
                                failure.fix_command(), false, fetched});
  }
  if (const auto install = accepted.empty()
                               ? install_gcc(std::to_string(newest), failure.user_environment)
                               : std::nullopt) {
    finding.remedies.push_back(*install);
    finding.remedies.push_back(
        {"then pass it with -ccbin, or set CUDAHOSTCXX for a new CMake build folder"});
  }
}

/// The log says so from CUDA 7.5 on. The toolkit that is on PATH may not be the one that was used.
std::optional<std::uint64_t> newest_accepted_gcc(Finding& finding, const Clue& clue,
                                                 const Failure& failure) {
  if (const std::string said = clue.detail("newest"); !said.empty()) {
    return parse_number(major_of(said));
  }
  const auto nvcc = failure.environment.find_program("nvcc");
  const auto newest =
      nvcc && clue.detail("first_refused").empty() ? newest_gcc_for(*nvcc) : std::nullopt;
  if (newest) {
    finding.observe(format("{} accepts GCC up to {}", *nvcc, *newest));
  }
  return parse_number(newest.value_or(""));
}

/// The one that nvcc has refused, and all others that the build is seen to ask for.
std::set<Capability> architectures_asked_for(Capability refused, const Clue& clue,
                                             const Failure& failure) {
  static const Pattern option(R"((?:arch|architecture|code)[= ]\[?(?:sm|compute)_(\d+))");
  std::set<Capability> asked = {refused};
  for (const std::string& number :
       option.find_all(join(failure.command, " ") + '\n' + clue.context)) {
    asked.insert(Capability::parse(number).value_or(refused));
  }
  return asked;
}

/// An extension of torch has to stay with torch's major release of CUDA.
void offer_toolkit_for_architecture(Finding& finding, const Clue& clue, const Failure& failure) {
  static const Pattern refusal(R"((?:nvcc|ptxas) fatal[^\n]*'(?:sm|compute)_(\d+)')");
  const auto refused = Capability::parse(join(refusal.find_all(clue.line.text), ""));
  if (!refused) {
    return;
  }
  if (const std::string releases = toolkits_for(*refused); !releases.empty()) {
    finding.observe(format("{} can compile for {}", releases, refused->name()));
  }
  const std::set<Capability> asked = architectures_asked_for(*refused, clue, failure);
  const auto has_all = [&](const std::string& version) {
    const ToolkitRelease* release = toolkit_release(version);
    return release != nullptr && std::ranges::all_of(asked, [&](Capability one) {
             return contains(release->architectures, one);
           });
  };
  const std::optional<TorchBuild> torch = torch_of_build(clue, failure);
  const std::string major = torch ? major_of(torch->cuda) : "";
  if (torch && has_all(torch->cuda)) {
    offer_toolkit_of_torch(finding, *torch, clue, failure);
    return;
  }
  if (torch) {
    finding.observe(format("{}, so its extensions need CUDA {}", torch->account(), major));
  }
  for (const Toolkit& toolkit : installed_toolkits(failure)) {
    if (has_all(toolkit.version) && (!torch || major_of(toolkit.version) == major)) {
      finding.remedies.push_back(using_toolkit(toolkit, failure));
      return;
    }
  }
}

}  // namespace

void check_host_compiler(Finding& finding, const Clue& clue, const Failure& failure) {
  if (contains_text(clue.subject, "clang")) {
    return;
  }
  const auto newest = newest_accepted_gcc(finding, clue, failure);
  const ToolCopies compilers = list_tools(finding, "g++", failure);
  if (newest) {
    offer_host_compilers(finding, compilers, *newest, clue, failure);
  }
}

void check_toolkit_headers(Finding& finding, const Clue& clue, const Failure& failure) {
  static const Pattern gcc_header(R"(/(?:c\+\+|gcc/[^/]+)/([1-9]\d?)\b)");
  list_tools(finding, "nvcc", failure);
  if (const Strings majors = gcc_header.find_all(clue.subject); !majors.empty()) {
    offer_host_compilers(finding, list_tools(finding, "g++", failure),
                         parse_number(majors.back()).value() - 1, clue, failure);
  }
}

void check_cuda_toolkits(Finding& finding, const Clue& clue, const Failure& failure) {
  const ToolCopies toolkits = list_tools(finding, "nvcc", failure);
  if (const auto first = failure.environment.find_program("nvcc"); first && toolkits.size() > 1) {
    finding.observe(format("the first on PATH is {}", *first));
  }
  if (clue.cause == Cause::gpu_arch_unsupported) {
    offer_toolkit_for_architecture(finding, clue, failure);
  } else if (const std::optional<TorchBuild> torch = torch_of_build(clue, failure);
             torch && !version_less(torch->cuda, leading_parts(clue.subject, 2))) {
    offer_toolkit_of_torch(finding, *torch, clue, failure);
  } else {
    for (const Toolkit& toolkit : installed_toolkits(failure)) {
      if (toolkit.version == clue.subject) {
        finding.remedies.push_back(using_toolkit(toolkit, failure));
        return;
      }
    }
  }
}

}  // namespace underpin
