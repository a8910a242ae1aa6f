#include "diagnose/checks/string_abi.h"

#include "base/pattern.h"
#include "diagnose/checks/load_failure.h"
#include "elf/demangle.h"
#include "elf/elf_file.h"
#include "machine/places.h"

namespace underpin {
namespace {

/// The link that failed, if it is the command or the output shows it; else empty.
std::string failed_link_line(const Clue& clue, const Failure& failure) {
  static const Pattern link(
      R"((?:^|[\s/])(?:[gc]\+\+|clang\+\+|nvcc|mpicxx)[-\d.]* .*\.(?:o|cc|cpp|cxx|cu)\b)");
  Strings lines = clue.lines_before();
  lines.insert(lines.begin(), join(failure.command, " "));
  std::erase_if(lines, [](const std::string& line) {
    return !link.found_in(line) || contains_text(line, " -c ");
  });
  return lines.empty() ? "" : lines.back();
}

/// The libraries here that define `symbol` just as the linker spells it. None if one has it in the
/// other string ABI.
Paths definers_in_same_abi(const std::string& symbol, const Failure& failure) {
  const std::string name = qualified_name(symbol);
  const std::string scope = name.substr(0, name.rfind("::"));
  const std::string leaf = name.substr(name.rfind(':') + 1);
  const std::string last_scope = scope.substr(scope.rfind(':') + 1);
  Paths definers;
  bool is_in_other_abi = false;
  for (const fs::path& folder : failure.likely_folders(Need::Kind::link_library)) {
    for (const fs::path& path : glob_under(folder, "lib*.so")) {
      ElfFile(path).symbols().for_each_export([&](const Export& other) {
        if (!contains_text(other.name, leaf) || !contains_text(other.name, last_scope)) {
          return;
        }
        if (const std::string plain = demangle(other.name); plain == symbol) {
          append_once(definers, path);
        } else {
          is_in_other_abi |= without_string_abi(plain) == without_string_abi(symbol);
        }
      });
    }
  }
  return is_in_other_abi ? Paths() : definers;
}

/// A string in its name does not keep a symbol from being lost with its whole library.
void blame_library_left_out(Finding& finding, const Clue& clue, const Failure& failure) {
  const std::string link = failed_link_line(clue, failure);
  const std::string symbol = demangle(clue.subject);
  if (link.empty() || symbol.starts_with("std::") || qualified_name(symbol).empty()) {
    return;
  }
  const auto option_for = [](const fs::path& library) {
    return "-l" + library.stem().native().substr(std::string_view("lib").size());
  };
  const Paths definers = definers_in_same_abi(symbol, failure);
  if (definers.empty() || std::ranges::any_of(definers, [&](const fs::path& library) {
        return contains(words(link), option_for(library)) ||
               contains_text(link, library.stem().native() + '.');
      })) {
    return;
  }
  const fs::path& library = definers.front();
  finding.cause = Cause::undefined_reference;
  finding.summary = format("nothing in the link defines {}", symbol);
  finding.observe(
      format("{} defines it, in the same string ABI, but is not on the link command line",
             short_path(library)));
  finding.remedies.push_back({format("add -L{} {} after the objects",
                                     short_path(library.parent_path()), option_for(library))});
}

}  // namespace

void check_string_abi(Finding& finding, const Clue& clue, const Failure& failure) {
  check_load_failure(finding, clue, failure);
  if (!contains_text(clue.line.text, "undefined symbol: _Z")) {
    blame_library_left_out(finding, clue, failure);
  }
  offer_other_string_abi(finding, clue, failure);
}

void offer_other_string_abi(Finding& finding, const Clue& clue, const Failure& failure) {
  const bool is_at_load = !clue.actor().empty() && is_file(clue.actor());
  const fs::path here = fs::current_path();
  const bool is_project = here != "/" && here != failure.environment.home();
  if (finding.cause != Cause::cxx_abi_mismatch || failure.command.empty() || !is_project ||
      (is_at_load && !is_within(real_path(clue.actor()), here))) {
    return;
  }
  const bool uses_new_abi = contains_text(clue.subject, "cxx11");
  const std::string flag = format("-D_GLIBCXX_USE_CXX11_ABI={}", uses_new_abi ? 0 : 1);
  Effects effects{.flags = {"-U_GLIBCXX_USE_CXX11_ABI", flag},
                  .compilers = {Compiler::cxx, Compiler::clang},
                  .build_folder = failure.folder_entered(),
                  .stale = {"*.o"}};
  if (is_at_load) {
    effects.stale.push_back(fs::path(clue.actor()).filename());
  }
  finding.remedies.insert(finding.remedies.begin(),
                          {format("build the project's objects again, with {}", flag),
                           failure.fix_command(), false, Adjust{effects}});
}

}  // namespace underpin
