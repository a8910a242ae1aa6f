#include "system/cpu.h"

#include <sys/auxv.h>

#if defined(__x86_64__)
#include <cpuid.h>
// glibc's header is written in C, and only GCC knows this keyword in C++.
#define _Bool bool  // NOLINT(bugprone-reserved-identifier)
#include <sys/platform/x86.h>
#endif

namespace underpin {

#if defined(__x86_64__)

Cpu Cpu::of_this_machine() {
  const auto has = [](auto... features) { return (x86_cpu_active(features) && ...); };
  const bool v2 = has(x86_cpu_CMPXCHG16B, x86_cpu_LAHF64_SAHF64, x86_cpu_POPCNT, x86_cpu_SSE3,
                      x86_cpu_SSSE3, x86_cpu_SSE4_1, x86_cpu_SSE4_2);
  const bool v3 = v2 && has(x86_cpu_AVX, x86_cpu_AVX2, x86_cpu_BMI1, x86_cpu_BMI2, x86_cpu_F16C,
                            x86_cpu_FMA, x86_cpu_LZCNT, x86_cpu_MOVBE, x86_cpu_OSXSAVE);
  const bool v4 = v3 && has(x86_cpu_AVX512F, x86_cpu_AVX512BW, x86_cpu_AVX512CD, x86_cpu_AVX512DQ,
                            x86_cpu_AVX512VL);
  unsigned int vendor = 0;
  __get_cpuid_max(0, &vendor);
  return {.x86_64_level = 1 + static_cast<int>(v2) + static_cast<int>(v3) + static_cast<int>(v4),
          .is_intel = vendor == signature_INTEL_ebx};
}

#elif defined(__aarch64__)

Cpu Cpu::of_this_machine() {
  return {.arm_atomics = (getauxval(AT_HWCAP) & HWCAP_ATOMICS) != 0,
          .arm_page_size = getauxval(AT_PAGESZ)};
}

#else

Cpu Cpu::of_this_machine() { return {}; }

#endif

}  // namespace underpin
