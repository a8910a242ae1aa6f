#include "builds/usual_command.h"

#include "builds/declared.h"

namespace underpin {
namespace {

/// A project may have a `build` of its own, or one that another build system has made.
std::string free_build_folder(const fs::path& folder, const std::string& mark) {
  for (std::size_t number = 1;; ++number) {
    std::string name = number == 1 ? "build" : format("build-{}", number);
    if (!has_entry(folder / name) || has_entry(folder / name / mark) ||
        (is_folder(folder / name) && list_folder(folder / name).empty())) {
      return name;
    }
  }
}

}  // namespace

std::optional<UsualCommand> usual_command_in(const fs::path& folder, std::size_t jobs) {
  const auto has = [&](const char* name) { return is_file(folder / name); };
  const std::string make = format("make -j{}", jobs);
  const std::string wheel = "python3 -m pip wheel --no-deps -w dist .";
  // A tree that is configured keeps the options that it was given.
  if (has("Makefile") && (has("config.status") || has("CMakeCache.txt"))) {
    return UsualCommand{"Makefile", make};
  }
  // Such a project may drive CMake or Meson itself. Others have the file for their tools' settings.
  if (contains_text(read_build_file(folder / "pyproject.toml"), "[build-system]")) {
    return UsualCommand{"pyproject.toml", wheel};
  }
  if (has("CMakeLists.txt")) {
    return UsualCommand{"CMakeLists.txt",
                        format("cmake -B {0} && cmake --build {0} -j{1}",
                               free_build_folder(folder, "CMakeCache.txt"), jobs)};
  }
  if (has("meson.build")) {
    const std::string build = free_build_folder(folder, "meson-private");
    return UsualCommand{"meson.build",
                        format("meson setup {0} && ninja -C {0} -j{1}", build, jobs)};
  }
  if (has("configure")) {
    return UsualCommand{"configure", format("{}./configure && {}",
                                            is_program(folder / "configure") ? "" : "sh ", make)};
  }
  if (has("configure.ac")) {
    const bool has_script = is_program(folder / "autogen.sh");
    return UsualCommand{"configure.ac",
                        format("{} && ./configure && {}",
                               has_script ? "NOCONFIGURE=1 ./autogen.sh" : "autoreconf -i", make)};
  }
  if (has("setup.py")) {
    return UsualCommand{"setup.py", wheel};
  }
  for (const char* name : {"GNUmakefile", "makefile", "Makefile"}) {
    if (has(name)) {
      return UsualCommand{name, make};
    }
  }
  return std::nullopt;
}

}  // namespace underpin
