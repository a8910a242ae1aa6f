#include "system/identity.h"

#include <sys/utsname.h>

#include <array>
#include <ctime>
#include <random>

namespace underpin {

std::string host_name() {
  utsname names{};
  return uname(&names) == 0 ? names.nodename : "";
}

std::string kernel_release() {
  utsname names{};
  return uname(&names) == 0 ? names.release : "";
}

std::string time_stamp() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts))};
}

std::string random_word() {
  std::random_device source;
  return format("{:08x}{:08x}", source(), source());
}

}  // namespace underpin
