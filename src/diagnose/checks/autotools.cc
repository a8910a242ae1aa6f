#include "diagnose/checks/autotools.h"

#include <set>

#include "base/pattern.h"
#include "knowledge/providers.h"
#include "machine/prober.h"
#include "supply/install_command.h"

namespace underpin {
namespace {

std::string configure_source() {
  return read_settings_file("configure.ac") + read_settings_file("configure.in");
}

/// The programs that come with the macros which configure.ac uses, in the order of their use.
Strings tools_of_project() {
  constexpr auto tools_by_macro =
      std::to_array<std::pair<const char*, const char*>>({{"AM_GNU_GETTEXT_", "autopoint"},
                                                          {"AC_INIT", "autoconf"},
                                                          {"AC_INIT", "aclocal"},
                                                          {"LT_INIT", "libtoolize"},
                                                          {"_PROG_LIBTOOL", "libtoolize"},
                                                          {"AM_GNU_GETTEXT", "msgfmt"},
                                                          {"\nGTK_DOC_CHECK", "gtkdocize"},
                                                          {"PKG_CHECK_", "pkg-config"},
                                                          {"PKG_PROG_", "pkg-config"}});
  const std::string script = configure_source();
  Strings tools;
  for (const auto& [macro, tool] : tools_by_macro) {
    if (contains_text(script, macro)) {
      append_once<std::string>(tools, tool);
    }
  }
  return tools;
}

/// The files of the macros that configure.ac uses, and that are defined nowhere here.
Needs absent_macro_files(const Failure& failure) {
  static const Pattern ignored(R"(^\s*(?:dnl\b|#))");
  static const Pattern macro(R"(\b([A-Z]+_[A-Z0-9_]+)\b)");
  static const Pattern definition(R"((?:DEFUN\w*|AU_ALIAS|m4_def\w+|m4_ifdef|ifdef)\(\s*\[?(\w+))");
  const std::string script = configure_source();
  // The macros of one package may use those of another.
  static const Pattern undefined(R"(possibly undefined macro: (\w+))");
  const Strings reported = undefined.find_all(failure.log.ending);
  std::set<std::string> macros(reported.begin(), reported.end());
  for (const std::string_view line : split(script, "\n")) {
    for (const std::string& name : ignored.found_in(line) ? Strings() : macro.find_all(line)) {
      macros.insert(name);
    }
  }
  Strings defined = definition.find_all(script);  // or used only if it is defined
  for (const fs::path& folder : macros.empty() ? Paths() : project_folders()) {
    for (const fs::path& file : glob_under(folder, "*.m4")) {
      if (file.filename() != "aclocal.m4") {  // which is about to be written anew
        std::ranges::copy(definition.find_all(read_settings_file(file)),
                          std::back_inserter(defined));
      }
    }
  }
  const Paths folders = searched_folders(Need::Kind::m4_file, failure.environment);
  Needs needs;
  for (const std::string& name : macros) {
    const std::optional<Need> need = contains(defined, name) ? std::nullopt : file_of_macro(name);
    if (need && find_copies(*need, folders).empty()) {
      needs.push_back(*need);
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
    finding.observe(format("that step needs {}, which PATH does not have", join(needed, ", ")));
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
