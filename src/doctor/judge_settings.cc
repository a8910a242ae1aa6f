#include "base/pattern.h"
#include "doctor/doctor.h"
#include "doctor/remedies.h"

namespace underpin {
namespace {

using EntryFlaw = FlawedEntry::Flaw;

/// From the manual of limits.conf.
constexpr auto limit_items = std::to_array<std::string_view>(
    {"as",        "chroot",       "core",    "cpu",      "data",   "fsize",      "locks",
     "maxlogins", "maxsyslogins", "memlock", "msgqueue", "nice",   "nofile",     "nonewprivs",
     "nproc",     "priority",     "rss",     "rtprio",   "rttime", "sigpending", "stack"});

Finding stray_finding(const StrayVariable& stray) {
  Finding finding{
      Cause::ineffective_setting, stray.written, Severity::warning,
      format("{} is set, but the variable that tools read is {}", stray.written, stray.meant)};
  if (stray.place) {
    finding.observe("it is set at " + place_text(*stray.place));
  }
  if (!stray.value.empty()) {
    finding.observe(format("{} lacks {}", stray.meant, stray.value));
    const std::string summary = format("set {} in this shell", stray.meant);
    const auto folders = split(stray.value, ":");
    finding.remedies.push_back(
        stray.meant.ends_with("PATH")
            ? put_last_on(summary, stray.meant, {folders.begin(), folders.end()})
            : set_variables(summary, {{stray.meant, stray.value}}));
  }
  finding.remedies.push_back(
      {format("to fix this permanently, change {} to {} {}", stray.written, stray.meant,
              stray.place ? "at " + place_text(*stray.place) : "where it is set")});
  return finding;
}

struct FlawText {
  std::string problem;
  std::string correction;
};

FlawText describe_flaw(const FlawedEntry& flawed) {
  const std::string& entry = flawed.entry;
  switch (flawed.flaw) {
    case EntryFlaw::lost_dollar:
      return {format("has the word {} without its $", entry), format("write ${}", entry)};
    case EntryFlaw::unexpanded:
      return {format("has {}, which the shell did not expand", entry),
              "write $HOME for ~, and do not use single quotes"};
    case EntryFlaw::carriage_return:
      return {format("has {} with a carriage return at its end", trim(entry)),
              "save the file with Unix line endings"};
    case EntryFlaw::file:
      return {format("has {}, which is a file, not a folder", entry), "use its folder instead"};
    case EntryFlaw::stubs:
      return {format("has {}, whose libraries are only for linking", entry),
              "put it on LIBRARY_PATH instead"};
    case EntryFlaw::empty:
      return {"has an empty entry, which means the current folder",
              format("write ${{{0}:+:${0}}} for :${0}", flawed.variable)};
    case EntryFlaw::no_program:
      return {format("is set to {}, which is not installed", entry), "correct or remove it"};
    case EntryFlaw::no_toolkit:
      return {format("is {}, the folder of nvcc and not the top of the toolkit", entry),
              "use its parent folder instead"};
    case EntryFlaw::no_python:
      return {format("is {}, which lacks the library of `python3`, so Python cannot start", entry),
              "remove it"};
    case EntryFlaw::not_exported:
      return {"is set but never exported, so no program sees it", "put `export` before it"};
    case EntryFlaw::absent:
      break;
  }
  return {format("has {}, which does not exist", entry), "correct or remove it"};
}

/// What the entry was meant to be, where that is plain.
std::optional<fs::path> corrected_entry(const FlawedEntry& flawed) {
  if (flawed.flaw == EntryFlaw::carriage_return && flawed.entry.starts_with('/')) {
    return trim(flawed.entry);
  }
  if (flawed.flaw == EntryFlaw::file && flawed.entry.starts_with('/')) {
    return fs::path(flawed.entry).parent_path();
  }
  return std::nullopt;
}

Finding flaw_finding(const FlawedEntry& flawed, const Environment& variables) {
  const FlawText text = describe_flaw(flawed);
  const bool is_slight = flawed.flaw == EntryFlaw::absent && flawed.variable.ends_with("PATH");
  Finding finding{Cause::ineffective_setting, flawed.variable,
                  is_slight ? Severity::note : Severity::warning,
                  format("{} {}", flawed.variable, text.problem)};
  // Most builds never call the compiler of FC or CUDACXX.
  if (flawed.flaw == EntryFlaw::no_python || flawed.variable == "CC") {
    finding.severity = Severity::error;
  }
  if (flawed.place) {
    finding.observe("it is set at " + place_text(*flawed.place));
  }
  if (flawed.flaw == EntryFlaw::lost_dollar && flawed.entry == flawed.variable) {
    finding.observe("so the earlier value of the variable is lost");
  }
  if (const auto corrected = corrected_entry(flawed);
      corrected && flawed.variable.ends_with("PATH")) {
    finding.remedies.push_back(take_off(format("replace it with {} in this shell", *corrected),
                                        flawed.variable, flawed.entry, variables, corrected));
  } else if (flawed.flaw == EntryFlaw::stubs || flawed.flaw == EntryFlaw::empty) {
    finding.remedies.push_back(
        take_off("remove it in this shell", flawed.variable, flawed.entry, variables));
  }
  if (flawed.place || !is_slight) {
    finding.remedies.push_back(
        {format("to fix this permanently, {} {}", text.correction,
                flawed.place ? "at " + place_text(*flawed.place) : "where it is set")});
  }
  return finding;
}

/// Stock start-up files put such folders on PATH whether or not they exist.
bool is_customary(const FlawedEntry& flawed) {
  static const Pattern folder(
      R"(^(?:/usr(?:/local)?|/snap|.*/\.local)?/(?:s?bin|games|condabin)/?$)");
  return flawed.flaw == EntryFlaw::absent && flawed.variable == "PATH" &&
         folder.found_in(flawed.entry);
}

std::string item_meant_by(const std::string& written) {
  if (contains_text(written, "open") || contains_text(written, "file")) {
    return "nofile";
  }
  const auto distance = [&](std::string_view item) { return edit_distance(written, item); };
  const std::string_view nearest = std::ranges::min(limit_items, {}, distance);
  return std::string(distance(nearest) <= 2 ? nearest : "");
}

/// What is wrong with DOMAIN TYPE ITEM VALUE; empty if nothing is.
std::string limit_mistake(const Strings& fields) {
  static const Pattern value(R"(^(?:-?\d+|unlimited|infinity)$)");
  if (fields.size() == 2 && fields[1] == "-") {
    return "";  // lifts all limits
  }
  if (fields.size() < 4) {
    return "it needs four fields: domain, type, item and value";
  }
  const std::string type = lower_case(fields[1]);
  const std::string item = lower_case(fields[2]);
  if (type != "soft" && type != "hard" && type != "-") {
    return format("{} is not soft, hard or -", fields[1]);
  }
  if (!contains(limit_items, item)) {
    const std::string meant = item_meant_by(item.substr(0, 40));
    return format("{} is not the name of a limit{}", fields[2],
                  meant.empty() ? "" : "; the correct name is " + meant);
  }
  return item == "chroot" || value.found_in(lower_case(fields[3]))
             ? ""
             : format("{} is not a number", fields[3]);
}

Finding limit_finding(const LimitLine& line, const std::string& mistake, const Limit& open_files) {
  const std::string text = join(line.fields, " ");
  const bool is_open_files = contains_text(lower_case(text + mistake), "nofile");
  Finding finding{is_open_files ? Cause::open_files_limit : Cause::ineffective_setting,
                  line.fields.size() > 2 ? line.fields[2] : text, Severity::warning,
                  format("{} has no effect: {}", place_text(line.place), mistake)};
  finding.observe("the line is: " + text);
  if (is_open_files && open_files.soft) {
    finding.observe(format("the limit on open files in this shell is {}", *open_files.soft));
  }
  finding.remedies.push_back({"correct the line, and log in again", "", true});
  return finding;
}

}  // namespace

Findings judge_settings(const Machine& machine) {
  const Settings& settings = machine.settings;
  Findings findings;
  std::ranges::transform(settings.strays, std::back_inserter(findings), stray_finding);
  for (const FlawedEntry& flawed : settings.flawed_entries) {
    if (!is_customary(flawed)) {
      findings.push_back(flaw_finding(flawed, settings.variables));
    }
  }
  for (const LimitLine& line : settings.limit_lines) {
    if (const std::string mistake = limit_mistake(line.fields); !mistake.empty()) {
      findings.push_back(limit_finding(line, mistake, machine.capacity.open_files));
    }
  }
  return findings;
}

}  // namespace underpin
