#include "diagnose/checks/gpu_driver.h"

#include "support/scratch.h"

namespace underpin {
namespace {

/// The files of a working driver, with a real library for the loader's model to find.
class GpuDriver : public testing::Test {
 protected:
  void SetUp() override {
    top_.shell(R"(
      mkdir -p proc/driver/nvidia sys/module/nvidia_uvm sys/bus/pci/devices/1 dev lib stubs
      echo 'NVRM version: NVIDIA UNIX x86_64 Kernel Module  550.54.15  Tue' >proc/driver/nvidia/version
      echo 0x10de >sys/bus/pci/devices/1/vendor
      echo 0x030200 >sys/bus/pci/devices/1/class
      touch dev/nvidiactl dev/nvidia0 dev/nvidia-uvm
      gcc -shared -xc /dev/null -o lib/libcuda.so.550.54.15
      cp lib/libcuda.so.550.54.15 stubs/libcuda.so
      ln -s libcuda.so.550.54.15 lib/libcuda.so.1
    )");
    environment_.set("LD_LIBRARY_PATH", (top_ / "lib").native());
  }

  /// "code: remedy" of the first fault after a change to those files.
  std::string fault_after(const std::string& change) const {
    top_.shell(change);
    for (const DriverTest& test :
         test_driver(observe_driver(environment_, top_.path()), environment_)) {
      if (test.holds) {
        return format("{}: {}", cause_codes.of(test.cause),
                      test.remedy.command.empty() ? test.remedy.summary : test.remedy.command);
      }
    }
    return "";
  }

  void hide_gpus() { environment_.set("CUDA_VISIBLE_DEVICES", ""); }

 private:
  Scratch top_;
  Environment environment_;
};

TEST_F(GpuDriver, NamesTheFaultThatCudaMeetsFirst) {
  EXPECT_EQ(fault_after(":"), "");
  EXPECT_EQ(fault_after("rm dev/nvidia-uvm"), "gpu-not-visible: nvidia-modprobe -u -c 0");
  EXPECT_EQ(fault_after("rm dev/nvidia0"), "gpu-not-visible: nvidia-modprobe -c 0");
  hide_gpus();
  EXPECT_EQ(fault_after(":"), "gpu-not-visible: unset CUDA_VISIBLE_DEVICES");
  EXPECT_TRUE(fault_after("sed -i s/550.54.15/535.183.01/ proc/driver/nvidia/version")
                  .starts_with("driver-library-mismatch: reboot"));
  EXPECT_EQ(fault_after("rm -r proc"), "driver-missing: sudo modprobe nvidia");
  EXPECT_TRUE(fault_after("mkdir sys/module/nouveau").starts_with("driver-missing: the nouveau"));
  EXPECT_TRUE(fault_after("rm -r sys/bus").starts_with("driver-missing: no NVIDIA card"));
  EXPECT_TRUE(fault_after("ln -sf ../stubs/libcuda.so lib/libcuda.so.1")
                  .ends_with("/lib from the library path"));
}

}  // namespace
}  // namespace underpin
