#include "system/overlay.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "system/descriptor.h"
#include "system/files.h"

namespace underpin {
namespace {

bool write_to_kernel(const char* path, std::string_view text) {
  const Descriptor file(open(path, O_WRONLY | O_CLOEXEC));
  return file && write_fully(file.get(), text);
}

/// /usr itself stays as it is, because /usr/local is often a mount, which an overlay would hide.
bool mount_over(const fs::path& folder, const fs::path& prefix) {
  std::string lower = prefix.native() + folder.native();
  if (!is_folder(folder) || !is_folder(lower)) {
    return true;
  }
  lower = replace_all(replace_all(lower, "\\", "\\\\"), ",", "\\,");
  return mount("overlay", folder.c_str(), "overlay", MS_RDONLY,
               format("lowerdir={}:{}", folder, lower).c_str()) == 0;
}

}  // namespace

bool enter_overlay(const fs::path& prefix) {
  const std::string user = format("{0} {0} 1", geteuid());
  const std::string group = format("{0} {0} 1", getegid());
  return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && write_to_kernel("/proc/self/uid_map", user) &&
         write_to_kernel("/proc/self/setgroups", "deny") &&
         write_to_kernel("/proc/self/gid_map", group) &&
         std::ranges::all_of(Paths{"/usr/bin", "/usr/include", "/usr/lib", "/usr/lib64",
                                   "/usr/libexec", "/usr/share"},
                             [&](const fs::path& folder) { return mount_over(folder, prefix); });
}

bool can_enter_overlay(const fs::path& prefix) {
  const pid_t child = fork();
  if (child == 0) {
    _exit(enter_overlay(prefix) ? 0 : 1);
  }
  int status = -1;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

}  // namespace underpin
