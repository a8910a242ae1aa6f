#include "machine/mpi_stack.h"

#include "knowledge/mpi.h"
#include "machine/cuda_stack.h"
#include "machine/host.h"
#include "machine/mpi_abi.h"
#include "machine/tools.h"

namespace underpin {
namespace {

constexpr std::size_t most_launchers = 16;

MpiLauncher ask_launcher(const fs::path& path, bool is_default, const Prober& prober) {
  const std::string banner = ask_banner(path, "--version", prober).output;
  const auto says = [&](std::string_view text) { return contains_text(banner, text); };
  MpiLauncher launcher{path, real_path(path).parent_path(), "", version_in_banner(banner),
                       is_default};
  if (says("Open MPI") || says("OpenRTE")) {
    launcher.implementation = open_mpi_abi;
  } else if (says("Intel(R) MPI")) {
    launcher.implementation = "Intel MPI";
  } else if (says("HYDRA")) {
    launcher.implementation = mpich_abi;
  }
  return launcher;
}

std::vector<MpiLauncher> find_launchers(const std::optional<MpiWrapper>& mpicc,
                                        const Prober& prober) {
  std::vector<MpiLauncher> launchers;
  Paths seen;
  const auto add = [&](const fs::path& path, bool is_default) {
    if (is_program(path) && !contains(seen, real_path(path)) && seen.size() < most_launchers) {
      seen.push_back(real_path(path));
      launchers.push_back(ask_launcher(path, is_default, prober));
    }
  };
  for (const char* name : {"mpiexec", "mpirun"}) {
    add(first_on_path(name, prober.environment()).value_or(""), true);
  }
  Paths folders = program_folders(prober.environment());
  if (mpicc) {
    folders.insert(folders.begin(), mpicc->home);
  }
  for (const char* pattern : {"usr/lib64/*mpi*/bin", "opt/*mpi*/bin", "usr/local/*mpi*/bin"}) {
    std::ranges::copy(glob_under("/", pattern), std::back_inserter(folders));
  }
  for (const fs::path& folder : folders) {
    for (const char* name : {"mpiexec", "mpiexec.openmpi", "mpiexec.mpich"}) {
      add(folder / name, false);
    }
  }
  return launchers;
}

MpiLibraryFile mpi_library_at(const fs::path& path) {
  return {real_path(path), mpi_abi_of(ElfFile(path))};
}

/// `command` is what the wrapper would run.
void follow_link(MpiWrapper& wrapper, const std::string& command, Loader& loader) {
  Paths folders;
  std::string name = "libmpi.so";
  for (const std::string_view word : words(command)) {
    if (word.starts_with("-L")) {
      folders.emplace_back(replace_all(word.substr(2), "\"", ""));
    } else if (word == "-lmpich") {
      name = "libmpich.so";
    }
  }
  std::ranges::copy(link_folders(loader.environment(), {}), std::back_inserter(folders));
  const fs::path linked = first_file_in(folders, name);
  wrapper.soname = ElfFile(linked).soname();
  if (wrapper.soname.empty()) {
    return;
  }
  wrapper.linked = mpi_library_at(linked);
  // conda's compilers add a DT_RPATH of their own, which outranks LD_LIBRARY_PATH.
  const bool is_conda = contains_text(wrapper.compiler, "-conda");
  const bool has_run_path = is_conda || contains_text(command, "-rpath");
  const bool is_fixed = is_conda || contains_text(command, "--disable-new-dtags");
  const auto found = find_library(loader, wrapper.soname);
  if (has_run_path && (is_fixed || !found || found->rule != Rule::library_path)) {
    wrapper.loaded = wrapper.linked;
  } else if (found) {
    wrapper.loaded = mpi_library_at(found->path);
  }
}

MpiWrapper ask_wrapper(const fs::path& path, Loader& loader, const Prober& prober) {
  MpiWrapper wrapper{path, real_path(path).parent_path()};
  const Trial shown = prober.run({path, "-show"});
  if (shown.succeeded() && contains_text(shown.output, " -l")) {
    wrapper.compiler = words(split(trim(shown.output), "\n").back()).front();
    wrapper.has_compiler = prober.environment().find_program(wrapper.compiler).has_value();
    follow_link(wrapper, shown.output, loader);
  }
  return wrapper;
}

}  // namespace

std::string MpiLauncher::abi() const {
  return implementation == "Intel MPI" ? std::string(mpich_abi) : implementation;
}

std::string MpiLauncher::title() const {
  return implementation.empty() ? "an unknown MPI"
                                : std::string(trim(format("{} {}", implementation, version)));
}

std::optional<MpiLauncher> MpiStack::default_launcher() const {
  return !launchers.empty() && launchers.front().is_default ? std::optional(launchers.front())
                                                            : std::nullopt;
}

MpiStack observe_mpi_stack(Loader& loader, const Prober& prober) {
  MpiStack stack;
  if (const auto path = first_on_path("mpicc", prober.environment())) {
    stack.mpicc = ask_wrapper(*path, loader, prober);
  }
  stack.launchers = find_launchers(stack.mpicc, prober);
  return stack;
}

}  // namespace underpin
