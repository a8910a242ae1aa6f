#include "repair/meson_folder.h"

#include "base/json.h"
#include "builds/declared.h"
#include "supply/copies.h"
#include "system/process.h"

namespace underpin {
namespace {

/// Meson 1.0's --clearcache keeps the results of compiler checks, and only Meson can read their
/// file.
constexpr auto forget_checks = R"(import os, pickle, sys
name = sys.argv[-1]
with open(name, "rb") as file:
    data = pickle.load(file)
for cache in "compiler_check_cache", "run_check_cache":
    getattr(data, cache, {}).clear()
with open(name + ".new", "wb") as file:
    pickle.dump(data, file)
os.replace(name + ".new", name))";

Json meson_info(const fs::path& folder, const char* name) {
  return Json::parse(read_build_file(folder / "meson-info" / name)).value_or(Json());
}

/// Meson reads the variable only in a new folder, and keeps it as this option.
Strings pkg_config_path_of(const fs::path& folder) {
  Strings path;
  for (const Json& option : meson_info(folder, "intro-buildoptions.json").items()) {
    if (option["name"].text() == "pkg_config_path") {
      std::ranges::transform(option["value"].items(), std::back_inserter(path), &Json::text);
    }
  }
  return path;
}

}  // namespace

bool is_meson_folder(const fs::path& folder) {
  return is_file(folder / "meson-private/coredata.dat") &&
         is_file(folder / "meson-info/meson-info.json");
}

void refresh_meson_folder(const fs::path& folder, const Environment& environment) {
  const auto meson = [&](Strings arguments) {
    arguments.insert(arguments.begin(), "meson");
    return capture({arguments, environment, folder}).succeeded();
  };
  const Strings old_path = pkg_config_path_of(folder);
  Strings path = old_path;
  std::erase_if(path, is_in_store);
  for (const fs::path& entry : environment.path_list("PKG_CONFIG_PATH")) {
    if (is_in_store(entry)) {
      path.push_back(entry);
    }
  }
  Strings configure = {"configure", "--clearcache"};
  if (path != old_path) {
    configure.push_back("-Dpkg_config_path=" + Json::array(path, std::identity()).dump());
  }
  const Json info = meson_info(folder, "meson-info.json");
  if (meson(configure)) {
    meson({"runpython", "-c", forget_checks, "meson-private/coredata.dat"});
    meson({"setup", "--reconfigure", folder, info["directories"]["source"].text()});
  }
}

}  // namespace underpin
