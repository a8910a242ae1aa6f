#pragma once

#include <string>

#include "loader/loader.h"

namespace underpin {

/// The operating system. A field is empty where the machine does not tell.
struct Host {
  std::string distribution;  ///< ID of os-release
  std::string release;       ///< VERSION_ID
  std::string title;         ///< PRETTY_NAME
  std::string kernel;
  std::string architecture;
  std::string glibc;
  std::string package_manager;  ///< its program, such as "apt-get"
};

Host observe_host(Loader& loader);

/// Null on a system with another C library.
std::shared_ptr<const Glibc> system_glibc(Loader& loader);

/// The file that the loader finds for a soname. Nothing also where glibc is not the C library.
std::optional<Candidate> find_library(Loader& loader, const std::string& soname);

}  // namespace underpin
