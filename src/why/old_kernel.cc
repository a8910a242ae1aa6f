// A library that is there, and that glibc up to 2.35 reports as absent because of its ABI tag.

#include "why/old_kernel.h"

#include "system/identity.h"

namespace underpin {

bool blame_abi_tag(Finding& finding, const LoadContext& context, const MissingLibrary& missing) {
  const Glibc& glibc = *context.process.glibc;
  const auto refused = std::ranges::find_if(
      missing.passed_over, [&](const Candidate& one) { return glibc.refuses_abi_tag(*one.file); });
  if (refused == missing.passed_over.end()) {
    return false;
  }
  const Kernel wanted = kernel_in_abi_tag(refused->file->image()).value();
  const std::string path = context.shown(refused->path);
  const bool is_only_assumed = wanted <= Kernel::parse(kernel_release());
  finding.cause = Cause::missing_library;
  finding.summary = format("{} needs {}, and {} {}", path, wanted.name(),
                           is_only_assumed ? "LD_ASSUME_KERNEL sets the kernel to" : "this is",
                           glibc.kernel->name());
  finding.observe("its .note.ABI-tag says so, and this glibc reports such a library as not found");
  if (is_only_assumed) {
    finding.remedies.push_back({"let the loader see the real kernel", "unset LD_ASSUME_KERNEL",
                                false, Adjust{{{Exposure::unsetting("LD_ASSUME_KERNEL")}}}});
  } else if (wanted.is_linux()) {
    finding.remedies.push_back(
        {"get a build for this kernel, or use a newer kernel; a container uses its host's kernel"});
  } else {
    finding.remedies.push_back({"get a build for Linux"});
  }
  return true;
}

}  // namespace underpin
