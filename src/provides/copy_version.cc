#include "provides/copy_version.h"

#include "base/pattern.h"
#include "elf/elf_file.h"
#include "knowledge/upstream.h"
#include "python/installed.h"

namespace underpin {
namespace {

std::string first_in_file(const Pattern& pattern, const fs::path& file) {
  int unreadable = 0;
  const Strings found = pattern.find_all(MappedFile(file, unreadable).bytes());
  return found.empty() ? "" : found.front();
}

/// libz.so.1 is a link to libz.so.1.2.13.
std::string library_version(const fs::path& library) {
  const std::string name = real_path(library).filename();
  const std::size_t at = name.find(".so.");
  return at == std::string::npos || name == library.filename() ? "" : name.substr(at + 4);
}

std::string cmake_package_version(const Copy& copy) {
  static const Pattern setting(R"re(set ?\(\s*PACKAGE_VERSION\s+"?(\d[\w.+-]*))re");
  const std::string stem = copy.path().stem();
  return first_in_file(
      setting,
      copy.folder / (stem + (stem.ends_with("Config") ? "Version.cmake" : "-version.cmake")));
}

/// From NAME-VERSION.dist-info, where NAME is the module's or its project's.
std::string module_version(const Copy& copy, const Need& need) {
  Strings projects = {need.name.substr(0, need.name.find('.'))};
  for (const Upstream& upstream : upstream_of(need)) {
    projects.insert(projects.end(), upstream.pip.begin(), upstream.pip.end());
  }
  for (const std::string& project : projects) {
    if (std::string version = InstalledPackage{copy.folder, project}.version(); !version.empty()) {
      return version;
    }
  }
  return "";
}

}  // namespace

std::string version_of_copy(const Copy& copy, const Reading& reading) {
  switch (reading.need.kind) {
    case Need::Kind::library:
    case Need::Kind::link_library:
      return reading.tag.empty()
                 ? library_version(copy.path())
                 : ElfFile(copy.path()).versions().newest_of(series_of(reading.tag));
    case Need::Kind::pkg_config:
      return first_in_file(Pattern(R"((?m)^Version:[ \t]*(\d\S*))"), copy.path());
    case Need::Kind::cmake_package:
      return cmake_package_version(copy);
    case Need::Kind::python_module:
      return module_version(copy, reading.need);
    case Need::Kind::header:
    case Need::Kind::perl_module:
    case Need::Kind::m4_file:
    case Need::Kind::program:
      break;
  }
  return "";
}

}  // namespace underpin
