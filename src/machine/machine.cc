#include "machine/machine.h"

#include "system/parallel.h"

namespace underpin {

Machine observe_machine(const Prober& prober, const fs::path& build_folder) {
  Machine machine;
  const auto observe_toolchain = [&] {
    Loader loader(prober.environment());
    machine.tools = observe_tools(prober);
    machine.runtimes =
        observe_runtimes(loader, default_tool(machine.tools, "python").value_or(Tool()).path);
    machine.cuda = observe_cuda_stack(machine.tools, loader, prober);
    machine.compilations = try_compilers(machine.tools, machine.cuda, prober);
  };
  const auto observe_system = [&] {
    Loader loader(prober.environment());
    machine.host = observe_host(loader);
    machine.settings = observe_settings(prober.environment());
    machine.gpu = observe_gpu_stack(machine.host, prober);
    machine.mpi = observe_mpi_stack(loader, prober);
  };
  side_by_side({observe_toolchain, observe_system});
  machine.capacity = observe_capacity(prober.environment(), build_folder);
  return machine;
}

}  // namespace underpin
