#include "logs/complaint.h"

#include <ranges>

#include "base/pattern.h"

namespace underpin {
namespace {

constexpr std::size_t most_lines_of_a_complaint = 80;
constexpr std::size_t longest_line_of_prose = 400;
constexpr std::size_t lines_after_an_alarm = 3;

bool is_probe(std::string_view line) {
  static const Pattern probe(
      R"(^\s*(?:[Cc]hecking |-- |Looking for |(?:Run-time |Build-time )?[Dd]ependency \S+ .*(?:found|skipped)|(?:Program|Library|Has header|Header|Check usable header|Compiler for) .*: (?:YES|NO)))");
  static const Pattern alarm("error:|ERROR");
  return probe.found_in(line) && !alarm.found_in(line);
}

bool is_warning(std::string_view line) {
  static const Pattern warning(R"((?i)\bwarning\b)");
  static const Pattern error("(?i)error:");
  return warning.found_in(line) && !error.found_in(line);
}

/// Without a remark such as "(doxygen is optional)".
std::string without_asides(std::string line) {
  static const Pattern aside(R"((?i)([(;][^();]*\boptional\b[^();]*\)?))");
  for (const std::string& text : aside.find_all(line)) {
    line = replace_all(line, text, "");
  }
  return line;
}

/// CMake goes on after most errors, so they may stand anywhere.
Strings errors_of_cmake(const Strings& lines) {
  Strings errors;
  bool is_in_error = false;
  for (const std::string& line : lines) {
    const std::string_view text = trim(line);
    const bool is_message = is_in_error && !errors.empty() && errors.back().ends_with("):");
    if (!is_message &&
        (text.starts_with("CMake ") || text.starts_with("-- ") || text.starts_with("Call Stack"))) {
      is_in_error = text.starts_with("CMake Error") ||
                    (is_in_error && text.starts_with("CMake ") &&
                     !text.starts_with("CMake Warning") && !text.starts_with("CMake Deprecation"));
    }
    if (is_in_error && errors.size() < most_lines_of_a_complaint) {
      errors.push_back(line);
    }
  }
  return errors;
}

}  // namespace

Complaint complaint_in(std::string_view ending) {
  static const Pattern alarm(
      R"((?i)\berror\b|\wError\b|exception|fatal|\*\*\*|not (?:be )?(?:found|installed|available)|missing|\brequire|\bneeds?\b|(?:cannot|can't|could ?n.t|unable to|failed)|\binstall )");

  const auto pieces = split(trim(ending), "\n");
  const Strings all(pieces.begin(), pieces.end());
  if (Strings errors = errors_of_cmake(all); !errors.empty()) {
    return {errors};
  }
  auto line = std::ranges::find_if(all | std::views::reverse, is_probe).base();
  const std::string last_probe = line == all.begin() ? "" : *std::prev(line);
  line = all.end() - std::min<std::ptrdiff_t>(all.end() - line, most_lines_of_a_complaint);
  Strings said;
  for (; line != all.end(); ++line) {
    if (line->size() <= longest_line_of_prose && !is_warning(*line)) {
      said.push_back(without_asides(*line));
    }
  }
  Strings complaint;
  std::size_t wanted = 0;
  for (const std::string& text : said) {
    wanted = alarm.found_in(text) ? lines_after_an_alarm + 1 : wanted;
    if (wanted > 0) {
      complaint.push_back(text);
      --wanted;
    }
  }
  if (complaint.empty()) {
    complaint.assign(said.end() - std::min<std::ptrdiff_t>(std::ssize(said), lines_after_an_alarm),
                     said.end());
  }
  return {complaint, last_probe};
}

}  // namespace underpin
