#include "trace/misses.h"

#include <ranges>
#include <set>

#include "base/pattern.h"
#include "base/platform.h"

namespace underpin {
namespace {

using Kind = Need::Kind;

/// A compiler tries the name in each folder, so the shortest path shows it as it is included, and
/// the others show the folders that the build has named.
std::optional<Need> header_of(const Strings& paths) {
  constexpr std::string_view top = "/usr/include/";
  Strings tried;
  std::ranges::copy_if(paths, std::back_inserter(tried),
                       [&](const std::string& path) { return path.starts_with(top); });
  if (tried.empty()) {
    return std::nullopt;
  }
  Need need{Kind::header, std::ranges::min(tried, {}, &std::string::size).substr(top.size())};
  for (const std::string& path : tried) {
    const fs::path folder = plain_folder(path.substr(0, path.size() - need.name.size()));
    if (path.ends_with('/' + need.name) && folder != "/usr/include" &&
        folder.filename() != host_triplet) {
      append_once(need.include_folders, folder);
    }
  }
  return need;
}

/// GCC tries other names for its own helpers, and Python looks for its settings beside itself.
bool is_no_tool(const std::string& name, const std::string& program) {
  return matches_any({"collect2", "cc", "c++", "*gcc*", "*g++*", "*gfortran*", "*clang*"},
                     program) ||
         matches_any({"*.cfg", "*.txt", "*._pth", "*.exe", "*.com", "*.local"}, name);
}

std::optional<Need> file_of(const FailedSearch& search) {
  static const Pattern library(R"(^lib(.+)\.(?:so|a)$)");
  static const Pattern perl_module(R"(/(?:perl5|perl-base|site_perl|perl)/(?:5[\d.]*/)?(.+\.pm)$)");
  const fs::path first = search.texts.front();
  const std::string name = first.filename();
  if (const Strings stem = library.find_all(name); !stem.empty()) {
    return Need{Kind::link_library, stem.front()};
  }
  if (const Strings module = perl_module.find_all(first.native()); !module.empty()) {
    return Need{Kind::perl_module, module.front()};
  }
  if (name.ends_with(".pc")) {
    return Need{Kind::pkg_config, first.stem()};
  }
  if (constexpr std::string_view ending = "Config.cmake"; name.ends_with(ending)) {
    return Need{Kind::cmake_package, name.substr(0, name.size() - ending.size())};
  }
  if (name.ends_with(".m4") || name.ends_with(".mod")) {
    return Need{name.ends_with(".m4") ? Kind::m4_file : Kind::header, name};
  }
  if (std::optional<Need> header = header_of(search.texts)) {
    return header;
  }
  if (contains(search.texts, "/usr/bin/" + name) && !is_no_tool(name, search.program)) {
    return Need{Kind::program, name};
  }
  return std::nullopt;
}

Needs modules_imported_by(std::string_view code) {
  static const Pattern statement(R"((?:^|[;\n:])\s*(?:from|import) +(\w+(?: *, *\w+)*)[^;\n]*)");
  Needs modules;
  for (const std::string& names : statement.find_all(code)) {
    for (const std::string_view name : split(names, ",")) {
      modules.push_back({Kind::python_module, std::string(trim(name))});
    }
  }
  return modules;
}

Needs needs_of(const FailedSearch& search) {
  if (search.kind == watch::Slot::Kind::python_code) {
    return modules_imported_by(search.texts.back());
  }
  if (search.kind == watch::Slot::Kind::loaded_library) {
    const std::string& name = search.texts.front();
    return contains(name, '/') ? Needs() : Needs{{Kind::library, name}};
  }
  const std::optional<Need> file =
      search.kind == watch::Slot::Kind::file ? file_of(search) : std::nullopt;
  return file ? Needs{*file} : Needs();
}

}  // namespace

Misses misses_of(const std::vector<FailedSearch>& searches, std::size_t steps) {
  // It goes into messages, and to package managers.
  static const Pattern plain_name(R"(^\w[\w+@-]*(?:[./][\w+@-]+)*$)");
  Misses misses;
  std::set<std::pair<Kind, std::string>> seen;
  for (const FailedSearch& search : searches | std::views::reverse) {
    const bool is_python = search.kind == watch::Slot::Kind::python_code;
    for (const Need& need : needs_of(search)) {
      if (plain_name.found_in(need.name) && seen.emplace(need.kind, need.name).second) {
        misses.push_back({need, is_python ? search.texts.front() : search.program,
                          need.kind == Kind::library ? 0 : search.folders,
                          steps - std::min(steps, search.step)});
      }
    }
  }
  std::ranges::reverse(misses);
  return misses;
}

fs::path last_moved_file(const std::vector<FailedSearch>& searches, std::size_t steps) {
  const auto last = std::ranges::find(searches | std::views::reverse, watch::Slot::Kind::moved_file,
                                      &FailedSearch::kind);
  return last == searches.rend() || last->step + steps_near_the_end < steps ? ""
                                                                            : last->texts.front();
}

}  // namespace underpin
