#include "doctor/remedies.h"

#include "base/escape.h"
#include "machine/package_manager.h"

namespace underpin {

Remedy raise_open_files(std::uint64_t wanted, std::optional<std::uint64_t> hard_limit) {
  if (hard_limit.value_or(wanted) >= wanted) {
    return {"raise the limit on open files in the shell of the build",
            format("ulimit -Sn {}", wanted), false,
            Adjust{{.raised_limits = {Resource::open_files}}}};
  }
  return {format("raise the hard limit of this shell, which is {}; for a container, pass --ulimit "
                 "nofile={}",
                 *hard_limit, wanted),
          format("sudo prlimit --pid $$ --nofile={}", wanted), true};
}

std::string place_text(const Assignment& place) { return format("{}:{}", place.file, place.line); }

std::string known_package(const std::string& name, const Host& host) {
  return join(PackageManager::called(host.package_manager).known_packages(name), " ");
}

std::string install_command(const Strings& packages, const Host& host) {
  const PackageManager manager = PackageManager::called(host.package_manager);
  return packages.empty() || manager.names.empty()
             ? ""
             : format("sudo {} {}", manager.install, join(packages, " "));
}

}  // namespace underpin
