#include "diagnose/checks/autotools.h"

#include "base/pattern.h"
#include "machine/prober.h"
#include "supply/install_command.h"

namespace underpin {
namespace {

/// The programs that come with the macros which configure.ac uses, in the order of their use.
Strings tools_of_project() {
  constexpr auto tools_by_macro =
      std::to_array<std::pair<const char*, const char*>>({{"AM_GNU_GETTEXT_", "autopoint"},
                                                          {"AC_INIT", "autoconf"},
                                                          {"AC_INIT", "aclocal"},
                                                          {"LT_INIT", "libtoolize"},
                                                          {"_PROG_LIBTOOL", "libtoolize"},
                                                          {"AM_GNU_GETTEXT", "msgfmt"},
                                                          {"PKG_CHECK_", "pkg-config"},
                                                          {"PKG_PROG_", "pkg-config"}});
  const std::string script =
      read_settings_file("configure.ac") + read_settings_file("configure.in");
  Strings tools;
  for (const auto& [macro, tool] : tools_by_macro) {
    if (contains_text(script, macro)) {
      append_once<std::string>(tools, tool);
    }
  }
  return tools;
}

/// The files of the Autoconf Archive whose macros configure.ac uses, and which are nowhere here.
Needs absent_macro_files(const Failure& failure) {
  static const Pattern macro(R"(\b(AX_\w+))");
  Strings macros = macro.find_all(read_settings_file("configure.ac"));
  std::ranges::sort(macros);
  macros.erase(std::ranges::unique(macros).begin(), macros.end());
  Paths folders = macros.empty() ? Paths() : project_folders();
  std::ranges::copy(searched_folders(Need::Kind::m4_file, failure.environment),
                    std::back_inserter(folders));
  Needs needs;
  for (const std::string& name : macros) {
    if (const Need need{Need::Kind::m4_file, lower_case(name) + ".m4"};
        find_copies(need, folders).empty()) {
      needs.push_back(need);
    }
  }
  return needs;
}

/// Only then can another tool change how the command ends.
bool generates_configure(const Failure& failure) {
  return std::ranges::any_of(failure.words(), [](const std::string& word) {
    return matches_any({"autoreconf", "autogen*", "bootstrap*", "buildconf*"},
                       fs::path(word).filename());
  });
}

}  // namespace

void check_autotools(Finding& finding, const Clue& clue, const Failure& failure) {
  static const Pattern not_started(R"re(Can't exec "([\w.-]+)")re");
  const auto is_present = [&](const std::string& tool) {
    return failure.environment.find_program(tool).has_value();
  };
  Strings missing = {"autoconf", "automake", "libtoolize", "pkg-config"};
  Strings needed = not_started.find_all(clue.line.text);
  for (const std::string& tool : generates_configure(failure) ? tools_of_project() : Strings()) {
    append_once(needed, tool);
  }
  std::erase_if(missing, is_present);
  std::erase_if(needed, is_present);
  if (!needed.empty()) {
    finding.observe(format("that step needs {}, which PATH lacks", join(needed, ", ")));
    failure.supplier().offer(finding, {Need::Kind::program, needed.front()});
    add_other_autotools(finding, failure);
    return;
  }
  if (const Needs macros = generates_configure(failure) ? absent_macro_files(failure) : Needs();
      !macros.empty()) {
    finding.observe(format("configure.ac uses the macro of {}, which aclocal cannot find",
                           macros.front().name));
    failure.supplier().offer(finding, macros.front());
    return;
  }
  if (missing.empty()) {
    return;
  }
  finding.observe(format("not on PATH: {}", join(missing, ", ")));
  if (auto install = install_known_package("autotools", failure.user_environment)) {
    install->summary = "install the autotools, and run the project's autogen script";
    finding.remedies = {{"use the project's release archive, which has the script"}, *install};
  }
}

void add_other_autotools(Finding& finding, const Failure& failure) {
  const Strings autotools = {"autoreconf", "autoconf",   "autoheader", "automake",
                             "aclocal",    "libtoolize", "autopoint"};
  for (Remedy& remedy : finding.remedies) {
    auto* unpack = std::get_if<UnpackPackage>(&remedy.action);
    if (unpack == nullptr || !contains(autotools, unpack->need.name)) {
      continue;
    }
    for (const std::string& tool : tools_of_project()) {
      if (!failure.environment.find_program(tool)) {
        unpack->companions.push_back({Need::Kind::program, tool});
      }
    }
    std::ranges::copy(absent_macro_files(failure), std::back_inserter(unpack->companions));
  }
}

}  // namespace underpin
