// What an NVIDIA H200 with the open driver 580.178.04 has printed.

#include "machine/cuda_answer.h"
#include "machine/driver.h"
#include "support/scratch.h"

namespace underpin {
namespace {

constexpr auto kernel_run = R"(call dlopen
call cuDriverGetVersion
cuda 13000
call cuInit
call cuDeviceGetCount
call cuDeviceGet
call cuDeviceGetName
gpu NVIDIA H200
call cuDeviceTotalMem_v2
attribute memory_bytes 150109880320
call cuDeviceGetAttribute
attribute major 9
call cuDeviceGetAttribute
attribute minor 0
call cuDeviceGetAttribute
attribute multiprocessors 132
call cuDeviceGetAttribute
attribute clock_khz 1980000
call cuDeviceGetAttribute
attribute memory_bus_bits 6016
call cuDeviceGetAttribute
attribute l2_cache_bytes 62914560
call cuDeviceGetAttribute
attribute shared_bytes_per_block 49152
call cuDeviceGetAttribute
attribute threads_per_block 1024
call cuDeviceGetAttribute
attribute warp_size 32
call cuDeviceGetAttribute
attribute ecc 1
call cuDeviceGetAttribute
attribute compute_mode 0
call cuDeviceGet
call cuDevicePrimaryCtxRetain
call cuCtxSetCurrent
call cuModuleLoadData
call cuModuleGetFunction
call cuMemAlloc_v2
call cuMemcpyHtoD_v2
call cuLaunchKernel
call cuCtxSynchronize
call cuMemcpyDtoH_v2
right 0
)";

constexpr auto run_with_gpus_hidden = R"(call dlopen
call cuDriverGetVersion
cuda 13000
call cuInit
error 100
)";

TEST(RealGpu, AKernelRunIsRead) {
  const CudaAnswer answer = CudaAnswer::read({.output = kernel_run});
  EXPECT_EQ(answer.outcome, CudaAnswer::Outcome::done);
  EXPECT_EQ(answer.newest_cuda, "13.0");
  EXPECT_EQ(answer.right_results, 1);
  ASSERT_EQ(answer.gpus.size(), 1);
  EXPECT_EQ(answer.gpus.front().model, "NVIDIA H200");
  EXPECT_EQ(answer.gpus.front().attribute("major"), 9);
  EXPECT_EQ(answer.gpus.front().attribute("memory_bytes"), 150'109'880'320);
}

TEST(RealGpu, AHiddenGpuMakesTheStartFail) {
  const CudaAnswer answer =
      CudaAnswer::read({.ending = {.exit_code = 1}, .output = run_with_gpus_hidden});
  EXPECT_EQ(answer.outcome, CudaAnswer::Outcome::refused);
  EXPECT_EQ(answer.last_call, "cuInit");
  EXPECT_EQ(answer.error, 100);
}

TEST(RealGpu, TheOpenModuleAndItsNodesAreSeen) {
  const Scratch top;
  top.shell(R"(
    mkdir -p proc/driver/nvidia dev/nvidia-caps
    touch dev/nvidia0 dev/nvidiactl dev/nvidia-uvm dev/nvidia-uvm-tools
    cat >proc/driver/nvidia/version <<END
NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  580.178.04  Release Build
GCC version:  gcc version 16.2.0 (GCC)
END
  )");
  const DriverState driver = observe_driver(Environment(), top.path());
  EXPECT_EQ(driver.module_version, "580.178.04");
  EXPECT_EQ(driver.gpu_nodes, 1);
  EXPECT_TRUE(driver.has_uvm_node);
}

}  // namespace
}  // namespace underpin
