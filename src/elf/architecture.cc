#include "elf/architecture.h"

#include "base/format.h"

namespace underpin {

std::string Architecture::name() const {
  switch (machine) {
    case EM_X86_64:
      return bits == 64 ? "x86-64" : "x32";
    case EM_386:
      return "i386";
    case EM_AARCH64:
      return big_endian ? "big-endian AArch64" : "AArch64";
    case EM_ARM:
      return "32-bit Arm";
    case EM_PPC64:
      return big_endian ? "ppc64" : "ppc64le";
    case EM_RISCV:
      return format("{}-bit RISC-V", bits);
    case EM_S390:
      return "IBM Z";
    case EM_CUDA:
      return "an NVIDIA GPU";
    case EM_AMDGPU:
      return "an AMD GPU";
    default:
      return format("{}-bit ELF machine {}", bits, machine);
  }
}

std::string Architecture::gnu_name() const {
  if (*this == architectures::x86_64) {
    return "x86_64";
  }
  return *this == architectures::aarch64 ? "aarch64" : name();
}

bool Architecture::runs(const Architecture& other) const {
  return *this == other || (*this == architectures::x86_64 && other == architectures::x86_32);
}

Architecture Architecture::native() {
#if defined(__x86_64__)
  return architectures::x86_64;
#elif defined(__aarch64__)
  return architectures::aarch64;
#elif defined(__i386__)
  return architectures::x86_32;
#else
#error "underpin supports the loaders of x86-64, i386 and AArch64"
#endif
}

}  // namespace underpin
