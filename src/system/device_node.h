#pragma once

#include <optional>
#include <string>

#include "base/format.h"

namespace underpin {

/// A file of /dev, and what decides whether this user may open it.
struct DeviceNode {
  fs::path path;
  bool may_open = false;  ///< for reading and writing
  unsigned mode = 0;
  std::optional<unsigned> group_id;  ///< nothing if this user namespace does not map it
  std::string group;                 ///< empty if /etc/group has no name for it
  bool holds_group = false;          ///< this process does
  bool is_listed_in_group = false;   ///< the user is, so a new login would hold it
};

/// Nothing if it is absent. The device is not opened.
std::optional<DeviceNode> device_node(const fs::path& path);

}  // namespace underpin
