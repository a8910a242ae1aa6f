#include "loader/ld_conf.h"

namespace underpin {

Paths configured_folders(const Root& root) {
  constexpr std::uint64_t most_bytes = 1'000'000;
  std::string text = root.read("/etc/ld.so.conf", most_bytes).value_or("");
  for (const std::string& name : root.list_folder("/etc/ld.so.conf.d")) {
    if (name.ends_with(".conf")) {
      text += '\n' + root.read("/etc/ld.so.conf.d/" + name, most_bytes).value_or("");
    }
  }
  Paths folders;
  for (const std::string_view line : split(text, "\n")) {
    if (trim(line).starts_with('/')) {
      append_once(folders, root.real_path(trim(line.substr(0, line.find('#')))));
    }
  }
  return folders;
}

}  // namespace underpin
