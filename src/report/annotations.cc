#include "report/annotations.h"

#include <set>

#include "base/escape.h"
#include "base/url_secrets.h"
#include "system/terminal.h"

namespace underpin {
namespace {

std::string as_message(std::string_view text) {
  return replace_all(printable(mask_url_secrets(text)), "%", "%25");
}

std::string as_property(std::string_view text) {
  return replace_all(replace_all(as_message(text), ":", "%3A"), ",", "%2C");
}

std::string annotation_of(const Finding& finding) {
  std::string properties =
      "title=" + as_property(format("underpin: {}", cause_codes.of(finding.cause)));
  const auto placed = std::ranges::find_if(finding.evidence, [](const Evidence& evidence) {
    return evidence.log_line && !evidence.log_file.empty() && evidence.log_file != "-";
  });
  if (placed != finding.evidence.end()) {
    properties += format(",file={},line={}", as_property(placed->log_file), *placed->log_line);
  }
  Strings lines = {as_message(finding.summary)};
  for (const Remedy& remedy : finding.remedies) {
    lines.push_back(as_message(format("help: {}{}{}", remedy.summary,
                                      remedy.command.empty() ? "" : ": ", remedy.command)));
  }
  const std::string_view level =
      finding.severity == Severity::note ? "notice" : severity_names.of(finding.severity);
  return format("::{} {}::{}\n", level, properties, join(lines, "%0A"));
}

}  // namespace

void annotate_for_ci(const Finding& finding) {
  static const bool is_wanted = Environment::of_this_process().get("GITHUB_ACTIONS") == "true";
  static std::set<std::string> written;
  if (!is_wanted) {
    return;
  }
  if (const auto [line, is_new] = written.insert(annotation_of(finding)); is_new) {
    write_to(Stream::error, *line);
  }
}

}  // namespace underpin
