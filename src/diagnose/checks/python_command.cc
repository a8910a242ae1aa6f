#include "diagnose/checks/python_command.h"

#include "base/pattern.h"
#include "diagnose/checks/load_failure.h"
#include "machine/python.h"
#include "python/choice.h"
#include "python/source.h"
#include "why/why.h"

namespace underpin {
namespace {

constexpr std::uint64_t most_script_bytes = 10'000'000;

Strings sure_imports(std::string_view code) {
  Strings modules;
  for (const ImportStatement& statement : PythonSource::scan(code).imports) {
    if (statement.dots == 0 && !statement.optional && !statement.fallback_for) {
      append_once(modules, statement.module);
    }
  }
  return modules;
}

/// "3.12", from the archive that every CPython has on its path; empty if there is none.
std::string release_of_python(const Python& python) {
  static const Pattern archive(R"(/python(?P<major>\d)(?P<minor>\d+)t?\.zip$)");
  for (const fs::path& entry : python.module_path) {
    if (auto groups = archive.match(entry.native())) {
      return format("{}.{}", (*groups)["major"], (*groups)["minor"]);
    }
  }
  return "";
}

}  // namespace

Findings judge_imports_of_command(const Failure& failure) {
  const Strings& command = failure.command;
  const auto python = std::ranges::find_if(command, is_python_name);
  if (python == command.end()) {
    return {};
  }
  const auto code = std::find_if(python + 1, command.end(),
                                 [](const std::string& word) { return !word.starts_with('-'); });
  if (code == command.end()) {
    return {};
  }
  try {
    Environment environment = failure.environment;
    WhyQuestion question{.python = *python};
    if (const std::string& option = *(code - 1); option == "-c") {
      question.imports = sure_imports(*code);
    } else if (option == "-m") {
      question.imports = {*code};
    } else if (is_file(*code)) {
      question.imports = sure_imports(read_file(*code, most_script_bytes));
      // The script's folder takes the place of the working directory.
      environment.prepend_path("PYTHONPATH", real_path(*code).parent_path());
      environment.set("PYTHONSAFEPATH", "1");
    }
    return question.imports.empty() ? Findings() : ask_why(question, environment).findings;
  } catch (const Error&) {
    return {};
  }
}

void check_python_path(Finding& finding, const Clue& clue, const Failure& failure) {
  static const Pattern site_folder(R"(/python(\d\.\d+)t?/(?:site|dist)-packages/?$)");
  const std::string entry = clue.detail("entry");
  for (const Finding& verdict : entry.empty() ? Findings() : judge_imports_of_command(failure)) {
    if (verdict.subject == entry) {
      adopt(finding, verdict);
      return;
    }
  }
  const Paths folders = failure.environment.path_list("PYTHONPATH");
  if (folders.empty() || failure.command.empty()) {
    return;
  }
  const Python python = python_of(failure.words(), failure.environment);
  const std::string release = release_of_python(python);
  Effects effects;
  for (const fs::path& folder : release.empty() ? Paths() : folders) {
    if (const Strings owner = site_folder.find_all(folder.native());
        !owner.empty() && owner.front() != release) {
      finding.observe(format("PYTHONPATH has {}, which is for Python {}, and {} is Python {}",
                             folder, owner.front(), python.executable, release));
      effects.exposures.push_back(
          {"PYTHONPATH", Exposure::Mode::remove, Exposure::Base::machine, folder});
    }
  }
  if (!effects.exposures.empty()) {
    finding.remedies.push_back({"remove the other Python's folders from PYTHONPATH",
                                failure.fix_command(), false, Adjust{effects}});
  }
}

bool offer_python_headers(Finding& finding, const Clue& clue, const Failure& failure) {
  static const Pattern named_headers(R"(-(?:I|isystem) ?\S*/python\d)");
  if (failure.command.empty() ||
      named_headers.found_in(join(failure.command, " ") + join(clue.lines_before(), " "))) {
    return false;
  }
  const Python python = python_of(failure.words(), failure.environment);
  const std::string release = release_of_python(python);
  if (release.empty()) {
    return false;
  }
  const fs::path folder =
      real_path(python.executable).parent_path().parent_path() / "include" / ("python" + release);
  if (!is_file(folder / "Python.h")) {
    return false;
  }
  finding.observe(format("the Python in use is {}, whose headers are in {}, which is not searched",
                         python.executable, folder));
  finding.remedies.push_back(
      {format("if the build is for that Python, compile with -I{}, or export it", folder),
       shell_append("CPATH", folder.native())});
  return true;
}

}  // namespace underpin
