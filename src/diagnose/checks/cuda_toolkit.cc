#include "diagnose/checks/cuda_toolkit.h"

#include "base/version_range.h"
#include "diagnose/checks/build_folder.h"
#include "diagnose/checks/installed_tools.h"
#include "machine/cuda_stack.h"
#include "supply/install_command.h"

namespace underpin {
namespace {

constexpr std::size_t most_host_compilers_offered = 2;

/// nvcc reads NVCC_APPEND_FLAGS from 11.5 on, and its last -ccbin counts. An older one takes the
/// gcc on PATH.
Adjust host_compiler_change(Exposure::Base base, const fs::path& compiler, const Clue& clue,
                            const Failure& failure) {
  const ToolCopies toolkits = copies_of_tool("nvcc", failure);
  if (!toolkits.empty() && version_less(toolkits.front().version, "11.5")) {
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
        {"then name it with -ccbin, or in CUDAHOSTCXX for a new CMake build folder"});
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
  const ToolCopies wanted = tools_that(toolkits, [&](const std::string& version) {
    return clue.cause == Cause::cuda_version_mismatch && version == clue.subject;
  });
  if (wanted.empty()) {
    return;
  }
  const fs::path programs = real_path(wanted.front().path).parent_path();
  Effects effects{
      {{"CUDA_HOME", Exposure::Mode::set, Exposure::Base::machine, programs.parent_path()},
       {"PATH", Exposure::Mode::prepend, Exposure::Base::machine, programs}}};
  refresh_cache(effects,
                {"CMAKE_CUDA_COMPILER", "CUDA_*_LIBRARY", "CUDA_TOOLKIT_*", "CUDA_NVCC_EXECUTABLE",
                 "CUDAToolkit_*"},
                failure);
  finding.remedies.push_back(
      {format("use that toolkit, CUDA {}", wanted.front().version),
       format("export CUDA_HOME={}; {}", shell_quote(programs.parent_path().native()),
              shell_prepend("PATH", programs.native())),
       false, Adjust{effects}});
}

}  // namespace underpin
