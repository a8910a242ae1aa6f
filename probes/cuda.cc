// Asks the NVIDIA driver and its libraries. underpin is a static executable, which cannot use
// dlopen, so it carries this program and runs it as a child. It needs glibc 2.17 and nothing else.
//
//   cuda_probe devices                  lists the GPUs
//   cuda_probe kernel                   also runs a kernel on each
//   cuda_probe nccl LIBRARY             also sums a vector over all of them
//   cuda_probe version LIBRARY SYMBOL   calls cudnnGetVersion or ncclGetVersion
//
// Each line of output is "KEY VALUE". `call` names a function before it is entered, so the last
// such line tells where the program failed, crashed or hung.

#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "first_versions.h"

asm(FIRST_VERSION_OF("dlopen") FIRST_VERSION_OF("dlsym") FIRST_VERSION_OF("dlerror"));
asm(".symver first_start_main, __libc_start_main@" FIRST_VERSION);

extern "C" int first_start_main(void*, int, char**, void*, void*, void*, void*);

extern "C" int __wrap___libc_start_main(void* main, int count, char** arguments, void* init,
                                        void* fini, void* loader_fini, void* stack_end) {
  return first_start_main(main, count, arguments, init, fini, loader_fini, stack_end);
}

namespace {

constexpr int most_gpus = 64;
constexpr unsigned threads = 256;

using Handle = void*;
using DevicePointer = std::uint64_t;
using Vector = std::array<float, threads>;

/// values[i] = values[i] * values[i] + i. The driver compiles it for any GPU from Fermi on.
constexpr const char* kernel_text = R"(.version 3.1
.target sm_20
.address_size 64
.visible .entry square(.param .u64 values) {
  .reg .u32 index;
  .reg .u64 address, offset;
  .reg .f32 value, addend;
  ld.param.u64 address, [values];
  cvta.to.global.u64 address, address;
  mov.u32 index, %tid.x;
  mul.wide.u32 offset, index, 4;
  add.u64 address, address, offset;
  cvt.rn.f32.u32 addend, index;
  ld.global.f32 value, [address];
  fma.rn.f32 value, value, value, addend;
  st.global.f32 [address], value;
  ret;
}
)";

struct Attribute {
  const char* key;
  int number;  ///< of CUdevice_attribute
};

constexpr std::array<Attribute, 11> attributes = {{{"major", 75},
                                                   {"minor", 76},
                                                   {"multiprocessors", 16},
                                                   {"clock_khz", 13},
                                                   {"memory_bus_bits", 37},
                                                   {"l2_cache_bytes", 38},
                                                   {"shared_bytes_per_block", 8},
                                                   {"threads_per_block", 1},
                                                   {"warp_size", 10},
                                                   {"ecc", 32},
                                                   {"compute_mode", 20}}};

[[noreturn]] void fail_to_load() {
  std::printf("unloadable %s\n", dlerror());
  std::exit(1);
}

class Library {
 public:
  explicit Library(const char* name) {
    std::printf("call dlopen\n");
    handle_ = dlopen(name, RTLD_NOW);
    if (handle_ == nullptr) {
      fail_to_load();
    }
  }

  bool has(const char* name) const { return dlsym(handle_, name) != nullptr; }

  template <typename Result = int, typename... Arguments>
  Result try_call(const char* name, Arguments... arguments) const {
    std::printf("call %s\n", name);
    void* function = dlsym(handle_, name);
    if (function == nullptr) {
      fail_to_load();
    }
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  }

  /// Ends the program unless the function returns 0.
  template <typename... Arguments>
  void call(const char* name, Arguments... arguments) const {
    if (const int status = try_call(name, arguments...); status != 0) {
      std::printf("error %d\n", status);
      std::exit(1);
    }
  }

 private:
  void* handle_ = nullptr;
};

int device_at(const Library& cuda, int index) {
  int device = 0;
  cuda.call("cuDeviceGet", &device, index);
  return device;
}

void describe(const Library& cuda, int device) {
  std::array<char, 256> name{};
  cuda.call("cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device);
  std::printf("gpu %s\n", name.data());
  std::size_t bytes = 0;
  if (cuda.has("cuDeviceTotalMem_v2") &&
      cuda.try_call("cuDeviceTotalMem_v2", &bytes, device) == 0) {
    std::printf("attribute memory_bytes %zu\n", bytes);
  }
  for (const Attribute& attribute : attributes) {
    int value = 0;
    if (cuda.try_call("cuDeviceGetAttribute", &value, attribute.number, device) == 0) {
      std::printf("attribute %s %d\n", attribute.key, value);
    }
  }
}

int list_gpus(const Library& cuda) {
  int version = 0;
  if (cuda.try_call("cuDriverGetVersion", &version) == 0) {
    std::printf("cuda %d\n", version);
  }
  int count = 0;
  cuda.call("cuInit", 0U);
  cuda.call("cuDeviceGetCount", &count);
  count = count < most_gpus ? count : most_gpus;
  for (int index = 0; index < count; ++index) {
    describe(cuda, device_at(cuda, index));
  }
  return count;
}

/// NCCL works in the primary context, which drivers before CUDA 7 do not offer.
Handle enter_gpu(const Library& cuda, int index) {
  Handle context = nullptr;
  if (cuda.has("cuDevicePrimaryCtxRetain")) {
    cuda.call("cuDevicePrimaryCtxRetain", &context, device_at(cuda, index));
    cuda.call("cuCtxSetCurrent", context);
  } else {
    cuda.call("cuCtxCreate_v2", &context, 0U, device_at(cuda, index));
  }
  return context;
}

/// Puts first, first + 1... on the current GPU.
DevicePointer upload_ramp(const Library& cuda, int first) {
  Vector values;
  for (float& value : values) {
    value = static_cast<float>(first++);
  }
  DevicePointer memory = 0;
  cuda.call("cuMemAlloc_v2", &memory, sizeof values);
  cuda.call("cuMemcpyHtoD_v2", memory, values.data(), sizeof values);
  return memory;
}

template <typename Formula>
void check_result(const Library& cuda, int gpu, DevicePointer memory, Formula expected) {
  Vector values{};
  cuda.call("cuCtxSynchronize");
  cuda.call("cuMemcpyDtoH_v2", values.data(), memory, sizeof values);
  int index = 0;
  for (const float value : values) {
    if (value != static_cast<float>(expected(index))) {
      std::printf("wrong on GPU %d, element %d is %g and not %d\n", gpu, index,
                  static_cast<double>(value), expected(index));
      std::exit(1);
    }
    ++index;
  }
  std::printf("right %d\n", gpu);
}

void run_kernel(const Library& cuda, int gpu) {
  enter_gpu(cuda, gpu);
  Handle module = nullptr;
  Handle kernel = nullptr;
  cuda.call("cuModuleLoadData", &module, kernel_text);
  cuda.call("cuModuleGetFunction", &kernel, module, "square");
  DevicePointer memory = upload_ramp(cuda, 2);
  void* parameter = &memory;
  cuda.call("cuLaunchKernel", kernel, 1U, 1U, 1U, threads, 1U, 1U, 0U, Handle(), &parameter,
            Handle());
  check_result(cuda, gpu, memory, [](int index) { return (index + 2) * (index + 2) + index; });
}

void run_all_reduce(const Library& cuda, const Library& nccl, int count) {
  constexpr int float32 = 7;
  constexpr int sum = 0;
  const auto gpus = static_cast<std::size_t>(count);
  std::array<Handle, most_gpus> contexts{};
  std::array<Handle, most_gpus> communicators{};
  std::array<DevicePointer, most_gpus> memories{};
  for (std::size_t gpu = 0; gpu < gpus; ++gpu) {
    contexts[gpu] = enter_gpu(cuda, static_cast<int>(gpu));
    memories[gpu] = upload_ramp(cuda, static_cast<int>(gpu));
  }
  nccl.call("ncclCommInitAll", communicators.data(), count, Handle());
  nccl.call("ncclGroupStart");
  for (std::size_t gpu = 0; gpu < gpus; ++gpu) {
    cuda.call("cuCtxSetCurrent", contexts[gpu]);
    nccl.call("ncclAllReduce", memories[gpu], memories[gpu], std::size_t{threads}, float32, sum,
              communicators[gpu], Handle());
  }
  nccl.call("ncclGroupEnd");
  for (std::size_t gpu = 0; gpu < gpus; ++gpu) {
    cuda.call("cuCtxSetCurrent", contexts[gpu]);
    check_result(cuda, static_cast<int>(gpu), memories[gpu],
                 [count](int index) { return count * index + count * (count - 1) / 2; });
  }
}

/// cuDNN returns its version, and NCCL stores it.
void print_version(const Library& library, const char* function) {
  int stored = 0;
  const int returned = library.try_call(function, &stored);
  std::printf("version %d\n", stored != 0 ? stored : returned);
}

}  // namespace

int main(int count, char** arguments) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const auto is_mode = [&](const char* mode, int operands) {
    return count == 2 + operands && std::strcmp(arguments[1], mode) == 0;
  };
  if (is_mode("version", 2)) {
    print_version(Library(arguments[2]), arguments[3]);
    return 0;
  }
  const Library cuda("libcuda.so.1");
  const int gpus = list_gpus(cuda);
  for (int gpu = 0; is_mode("kernel", 0) && gpu < gpus; ++gpu) {
    run_kernel(cuda, gpu);
  }
  if (is_mode("nccl", 1) && gpus > 0) {
    run_all_reduce(cuda, Library(arguments[2]), gpus);
  }
  return 0;
}
