#include "system/device_node.h"

#include <sys/stat.h>
#include <unistd.h>

#include "system/files.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

/// The fields of the line of /etc/passwd or /etc/group that has this ID; none if no line has.
/// A static program cannot ask NSS.
Strings account_fields(const fs::path& table, unsigned id) {
  int unreadable = 0;
  const MappedFile file(table, unreadable);
  for (const std::string_view line : split(file.bytes(), "\n")) {
    const std::vector<std::string_view> fields = split(line, ":");
    if (fields.size() >= 4 && parse_number(fields[2]) == id) {
      return {fields.begin(), fields.end()};
    }
  }
  return {};
}

bool process_holds_group(gid_t id) {
  std::vector<gid_t> held(static_cast<std::size_t>(std::max(getgroups(0, nullptr), 0)));
  const bool is_read = getgroups(static_cast<int>(held.size()), held.data()) >= 0;
  return id == getegid() || (is_read && contains(held, id));
}

}  // namespace

std::optional<DeviceNode> device_node(const fs::path& path) {
  constexpr gid_t unmapped_group = 65534;
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) {
    return std::nullopt;
  }
  DeviceNode node{path, access(path.c_str(), R_OK | W_OK) == 0, file.st_mode & 0777U};
  if (file.st_gid == unmapped_group) {
    return node;
  }
  node.group_id = file.st_gid;
  node.holds_group = process_holds_group(file.st_gid);
  if (const Strings group = account_fields("/etc/group", file.st_gid); !group.empty()) {
    const Strings user = account_fields("/etc/passwd", getuid());
    node.group = group[0];
    node.is_listed_in_group = !user.empty() && contains(split(group[3], ","), user[0]);
  }
  return node;
}

}  // namespace underpin
