#include "diagnose/checks/tool_version.h"

#include "base/pattern.h"
#include "base/version_range.h"
#include "diagnose/checks/installed_tools.h"
#include "knowledge/libraries.h"
#include "knowledge/providers.h"

namespace underpin {
namespace {

std::string program_name(const std::string& subject) {
  const std::string name = lower_case(subject);
  if (contains(Strings{"cc1plus", "c++", "gcc", "cc1", "cc"}, name)) {
    return "g++";
  }
  return name == "f951" ? "gfortran" : name;
}

Effects effects_of_using(const std::string& name, Exposure::Base base, const fs::path& program,
                         const Failure& failure) {
  if (name == "g++") {
    return effects_of_using_gcc(base, program.parent_path(), program.filename(), failure);
  }
  return {{{"PATH",
            Exposure::Mode::prepend,
            base,
            program.parent_path(),
            {program.filename()},
            {name}}}};
}

std::string command_to_use(const Tool& tool, const std::string& name) {
  if (name == "g++") {
    const fs::path c =
        tool.path.parent_path() / replace_all(tool.path.filename().native(), "g++", "gcc");
    return format("export CC={} CXX={}", shell_quote(c.native()), shell_quote(tool.path.native()));
  }
  if (name == "gfortran") {
    return "export FC=" + shell_quote(tool.path.native());
  }
  return tool.path.filename() == name ? shell_prepend("PATH", tool.path.parent_path().native())
                                      : shell_quote(tool.path.native());
}

Remedy using_tool(std::string_view verb, const std::string& name, const Tool& tool,
                  const Failure& failure) {
  return {format("{} {} {}, {}", verb, name, tool.version, tool.path), command_to_use(tool, name),
          false, Adjust{effects_of_using(name, Exposure::Base::machine, tool.path, failure)}};
}

/// The releases that would do, as conda and pip write them.
std::string wanted_versions(const Clue& clue, const std::string& used) {
  if (clue.cause == Cause::tool_too_new) {
    return "<" + major_of(used);
  }
  return clue.detail("wanted").empty() ? ">" + used : ">=" + clue.detail("wanted");
}

void offer_download(Finding& finding, const std::string& name, const std::string& versions,
                    const Failure& failure) {
  const std::string package =
      name == "g++" ? "gxx" : provider_of({Need::Kind::program, name}).conda;
  if (!package.empty()) {
    finding.remedies.push_back(
        {format("put {}{} from conda-forge first on PATH", name, versions), failure.fix_command(),
         false,
         Adjust{effects_of_using(name, Exposure::Base::packages, fs::path("bin") / name, failure),
                conda_program(name, package, versions)}});
  }
  if (name == "cmake" || name == "ninja" || name == "meson") {
    finding.remedies.push_back(
        {"to fix this permanently, install another version from its official wheel, in a virtual "
         "environment",
         shell_join({"python3", "-m", "pip", "install", name + versions})});
  }
}

/// The standard that the build lacks, and how that is known. Nothing if the compiler may be at
/// fault.
std::optional<std::pair<std::string, std::string>> standard_to_raise_to(const Clue& clue,
                                                                        const ToolCopies& compilers,
                                                                        const Failure& failure) {
  static const Pattern option(R"((?:^|\s)--?std[= ](?:c|gnu)\+\+(\w\w)\b)");
  static const Pattern in_no_standard("^(?:_mm|vld1q|'for'|non-trivial|format$)");
  static const Pattern of_2020(
      R"(\b(?:span|bit_cast|jthread|ranges|numbers|concept|consteval|char8_t|C\+\+ ?(?:20)?20)\b)");
  if (in_no_standard.found_in(clue.detail("missing"))) {
    return std::nullopt;
  }
  const Strings named =
      option.find_all(format("{} {}", join(failure.command, " "), join(clue.lines_before(), " ")));
  const std::string used = named.empty() ? "" : named.back();
  const bool is_2017 = used == "17" || used == "1z";
  const std::string later = is_2017 || of_2020.found_in(clue.line.text) ? "20" : "17";
  const auto has_it = [&](const Tool& tool) {
    return !version_less(tool.version, later == "20" ? "11" : "9");
  };
  if ((is_2017 || contains(Strings{"98", "03", "0x", "11", "1y", "14"}, used)) &&
      has_it(compilers.front())) {
    return std::pair(later, "the build asks for C++" + used);
  }
  // A Makefile may name the standard and echo nothing.
  if (named.empty() && !failure.command.empty() && std::ranges::all_of(compilers, has_it)) {
    return std::pair(later,
                     format("every GCC here has C++{}, but the build does not turn it on", later));
  }
  return std::nullopt;
}

/// A build with an old standard lacks the same things with any newer compiler.
bool offer_later_standard(Finding& finding, const Clue& clue, const ToolCopies& compilers,
                          const Failure& failure) {
  const auto standard = standard_to_raise_to(clue, compilers, failure);
  if (!standard) {
    return false;
  }
  const auto& [later, reason] = *standard;
  const std::string missing = clue.detail("missing");
  finding.summary = format("{}, and the code needs a later standard{}", reason,
                           missing.empty() ? "" : " for " + missing);
  finding.avoid = {
      "do not install another compiler for this: with the same -std, it gives the same error"};
  // nvcc's own front end words its errors so, and gets none of the host compiler's flags.
  if (!failure.command.empty() && !contains_text(clue.line.text, "): error:")) {
    finding.remedies.push_back(
        {format("add -std=gnu++{} to each compile command, without editing any file", later),
         failure.fix_command(), false,
         Adjust{{.flags = {"-std=gnu++" + later}, .compilers = {Compiler::cxx}}}});
  }
  finding.remedies.push_back({format(
      "to fix this permanently, build with -std=c++{} or later; in CMake, raise CMAKE_CXX_STANDARD",
      later)});
  return true;
}

}  // namespace

void offer_compiler_with_header(Finding& finding, const Clue& clue, const Failure& failure) {
  const std::optional<std::string> first = first_gcc_with_header(clue.subject);
  // Clang, which words this "file not found", takes its headers from whichever GCC is newest.
  if (!first || contains_text(clue.line.text, "file not found") || clue.actor().ends_with(".c")) {
    return;
  }
  const ToolCopies compilers = list_tools(finding, "g++", failure);
  const auto has_header = [&](const std::string& version) {
    return !version_less(version, *first);
  };
  if (compilers.empty() || has_header(compilers.front().version)) {
    return;
  }
  finding.observe(format("<{}> came with GCC {}", clue.subject, *first));
  finding.remedies.clear();
  if (const ToolCopies newer = tools_that(compilers, has_header); !newer.empty()) {
    finding.remedies.push_back(using_tool("use", "g++", newer.front(), failure));
  } else {
    offer_download(finding, "g++", ">=" + *first, failure);
  }
}

void check_tool_version(Finding& finding, const Clue& clue, const Failure& failure) {
  const std::string name = program_name(clue.subject);
  const ToolCopies tools = list_tools(finding, name, failure);
  if (tools.empty() || (clue.traits.name == "later-standard" &&
                        offer_later_standard(finding, clue, tools, failure))) {
    return;
  }
  const std::string wanted = clue.detail("wanted");
  const std::string used =
      clue.detail("found").empty() ? tools.front().version : clue.detail("found");
  const ToolCopies better = tools_that(tools, [&](const std::string& version) {
    if (clue.cause == Cause::tool_too_new) {
      return version_less(major_of(version), major_of(used));
    }
    return version_less(used, version) && !version_less(version, wanted);
  });
  if (!better.empty()) {
    finding.remedies.push_back(
        using_tool(wanted.empty() ? "try" : "use", name, better.front(), failure));
  } else if (clue.traits.repair.flags.empty()) {
    offer_download(finding, name, wanted_versions(clue, used), failure);
  }
}

}  // namespace underpin
