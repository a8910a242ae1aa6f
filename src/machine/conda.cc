#include "machine/conda.h"

#include "machine/prober.h"

namespace underpin {

Paths registered_conda_prefixes(const fs::path& home) {
  const std::string list = read_settings_file(home / ".conda/environments.txt");
  Paths prefixes;
  for (const std::string_view line : split(list, "\r\n")) {
    if (line.starts_with('/')) {
      prefixes.emplace_back(line);
    }
  }
  return prefixes;
}

}  // namespace underpin
