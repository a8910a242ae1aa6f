#include "machine/driver.h"

#include "base/pattern.h"
#include "loader/loader.h"
#include "machine/library_identity.h"
#include "system/resources.h"

namespace underpin {
namespace {

bool has_nvidia_card(const fs::path& top) {
  return std::ranges::any_of(glob_under(top, "sys/bus/pci/devices/*"), [](const fs::path& device) {
    return read_kernel_file(device / "vendor").starts_with("0x10de") &&
           read_kernel_file(device / "class").starts_with("0x03");
  });
}

std::string driver_version_in(std::string_view text) {
  static const Pattern version(R"((?:\s|\.so\.)(\d{3}\.\d+(?:\.\d+)?)(?:\s|$))");
  const Strings found = version.find_all(text);
  return found.empty() ? "" : found.front();
}

}  // namespace

DriverState observe_driver(const Environment& environment, const fs::path& top) {
  DriverState state;
  state.has_card = has_nvidia_card(top);
  state.module_version = driver_version_in(read_kernel_file(top / "proc/driver/nvidia/version"));
  state.has_nouveau = is_folder(top / "sys/module/nouveau");
  state.has_uvm_module = is_folder(top / "sys/module/nvidia_uvm");
  state.has_uvm_node = access_to(top / "dev/nvidia-uvm").has_value();
  state.gpu_nodes = glob_under(top, "dev/nvidia[0-9]*").size();
  for (const char* node : {"dev/nvidiactl", "dev/nvidia0", "dev/nvidia-uvm"}) {
    const auto access = access_to(top / node);
    state.may_open_nodes = state.may_open_nodes && (!access || access->may_write);
  }
  if (const auto found = Loader(environment).resolve("libcuda.so.1", Architecture::native())) {
    state.library = real_path(found->path);
    state.searched_folder = fs::path(found->path).parent_path();
    state.library_version = driver_version_in(state.library->filename().native());
    state.is_stub = is_link_stub(found->path, *found->file, Root());
  }
  return state;
}

}  // namespace underpin
