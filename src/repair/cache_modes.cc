#include "repair/cache_modes.h"

#include "diagnose/failure.h"

namespace underpin {

CacheModes::CacheModes(const Strings& command) {
  Paths caches = {"CMakeCache.txt"};
  for (const char* pattern : {"[!.]*/CMakeCache.txt", "*build*/*/CMakeCache.txt"}) {
    std::ranges::copy(glob_under(".", pattern), std::back_inserter(caches));
  }
  for (const std::string& word : words_of_command(command)) {
    caches.push_back(fs::path(word.starts_with("-B") ? word.substr(2) : word) / "CMakeCache.txt");
  }
  for (const fs::path& cache : caches) {
    if (is_file(cache)) {
      modes_.emplace(cache, fs::status(cache).permissions());
    }
  }
}

void CacheModes::restore() const {
  for (const auto& [cache, mode] : modes_) {
    if (std::error_code ignored; fs::status(cache, ignored).permissions() != mode) {
      fs::permissions(cache, mode, ignored);
    }
  }
}

}  // namespace underpin
