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
    for (const std::string& tool : unpack != nullptr && contains(autotools, unpack->need.name)
                                       ? tools_of_project()
                                       : Strings()) {
      if (!failure.environment.find_program(tool)) {
        unpack->companions.push_back({Need::Kind::program, tool});
      }
    }
  }
}

}  // namespace underpin
