#include "machine/host.h"

#include "machine/package_manager.h"
#include "machine/prober.h"
#include "system/resources.h"

namespace underpin {
namespace {

std::string release_field(std::string_view text, std::string_view name) {
  for (const std::string_view line : split(text, "\n")) {
    if (line.starts_with(name) && line.substr(name.size()).starts_with('=')) {
      return replace_all(trim(line.substr(name.size() + 1)), "\"", "");
    }
  }
  return "";
}

}  // namespace

std::shared_ptr<const Glibc> system_glibc(Loader& loader) {
  try {
    return loader.minimal_host(Architecture::native()).glibc;
  } catch (const NotModelled&) {
    return nullptr;
  }
}

Host observe_host(Loader& loader) {
  const std::shared_ptr<const Glibc> glibc = system_glibc(loader);
  const std::string release =
      read_settings_file("/etc/os-release") + read_settings_file("/usr/lib/os-release");
  Host host{.distribution = release_field(release, "ID"),
            .release = release_field(release, "VERSION_ID"),
            .title = release_field(release, "PRETTY_NAME"),
            .kernel = std::string(trim(read_kernel_file("/proc/sys/kernel/osrelease"))),
            .architecture = Architecture::native().name(),
            .glibc = glibc ? format("2.{}", glibc->minor_version) : ""};
  host.package_manager = PackageManager::find(loader.environment()).program;
  return host;
}

std::optional<Candidate> find_library(Loader& loader, const std::string& soname) {
  try {
    // A loader keeps each file that it has found, and those of CUDA take gigabytes of addresses.
    return address_space_limit().soft
               ? Loader(loader.environment(), loader.root()).resolve(soname, Architecture::native())
               : loader.resolve(soname, Architecture::native());
  } catch (const NotModelled&) {
    return std::nullopt;
  }
}

}  // namespace underpin
