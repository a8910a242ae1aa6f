#include "machine/runtimes.h"

#include "loader/ld_conf.h"
#include "machine/conda.h"
#include "machine/host.h"
#include "machine/prober.h"

namespace underpin {
namespace {

std::optional<CxxRuntime> cxx_runtime_at(const fs::path& path) {
  const std::string newest = ElfFile(path).versions().newest_of("GLIBCXX_");
  return newest.empty() ? std::nullopt : std::optional(CxxRuntime{path, newest});
}

std::optional<CxxRuntime> cxx_runtime_of(Loader& loader) {
  const auto found = find_library(loader, "libstdc++.so.6");
  return found ? cxx_runtime_at(found->path) : std::nullopt;
}

std::vector<UnseenLibrary> find_unseen(Loader& loader) {
  const Paths configured = configured_folders(loader.root());
  Paths folders = configured;
  for (const char* folder : {"/usr/local/lib", "/usr/local/lib64"}) {
    append_once(folders, real_path(folder));
  }
  // The package manager runs ldconfig for its own folders.
  std::erase_if(folders, [](const fs::path& folder) {
    return folder.native().starts_with("/lib") || folder.native().starts_with("/usr/lib");
  });
  std::vector<UnseenLibrary> unseen;
  for (const fs::path& folder : folders) {
    for (const fs::path& path : glob_under(folder, "lib*.so*")) {
      const ElfFile file(path);
      const std::string soname(file.soname());
      if (file.architecture() == Architecture::native() && !soname.empty() &&
          std::ranges::count(unseen, soname, &UnseenLibrary::soname) == 0 &&
          !find_library(loader, soname)) {
        unseen.push_back({path, soname, contains(configured, folder)});
      }
    }
  }
  return unseen;
}

}  // namespace

Runtimes observe_runtimes(Loader& loader, const fs::path& python) {
  Loader plain_loader{Environment()};
  Runtimes runtimes{.system_cxx = cxx_runtime_of(plain_loader),
                    .loaded_cxx = cxx_runtime_of(loader),
                    .unseen = find_unseen(loader)};
  const fs::path prefix = python.parent_path().parent_path();
  if (!python.empty() && is_conda_prefix(prefix)) {
    runtimes.conda_prefix = prefix;
    runtimes.conda_cxx = cxx_runtime_at(prefix / "lib/libstdc++.so.6");
  }
  return runtimes;
}

}  // namespace underpin
