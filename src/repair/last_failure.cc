#include "repair/last_failure.h"

#include "machine/prober.h"
#include "system/private_files.h"

namespace underpin {
namespace {

constexpr std::uint64_t largest_last_failure = 64'000'000;

/// Its fields end in NUL, which no argument has. The output, which comes last, may have any byte.
fs::path last_failure_file(const Environment& environment) {
  return environment.state_folder() / "last/v1/failure";
}

/// One line for each. The first is the stamp of the failure that they belong to.
fs::path last_misses_file(const Environment& environment) {
  return environment.state_folder() / "last/v1/misses";
}

void save_misses(const Misses& misses, const Environment& environment) {
  std::string text = file_stamp(last_failure_file(environment)) + '\n';
  for (const Miss& miss : misses) {
    text += format("{}\t{}\t{}\t{}\t{}\t{}\t{}\n", need_kinds.of(miss.need.kind), miss.need.name,
                   miss.program, miss.folders, miss.steps_before_end, miss.variable,
                   miss.need.include_folders.empty() ? "" : miss.need.include_folders.front());
  }
  write_file(last_misses_file(environment), text);
  make_private(last_misses_file(environment));
}

/// They only add to what the output shows, so what cannot be read is left out.
Misses load_misses(const Environment& environment) {
  constexpr std::size_t fields_of_a_miss = 7;
  const std::string text = read_settings_file(last_misses_file(environment));
  Misses misses;
  if (!text.starts_with(file_stamp(last_failure_file(environment)) + '\n')) {
    return misses;
  }
  for (const std::string_view line : split(text, "\n")) {
    const auto pieces = split(line, "\t");
    const Strings fields(pieces.begin(), pieces.end());
    if (const auto kind = need_kinds.parse(fields[0]); kind && fields.size() == fields_of_a_miss) {
      misses.push_back({{.kind = *kind,
                         .name = fields[1],
                         .include_folders = fields[6].empty() ? Paths() : Paths{fields[6]}},
                        fields[2],
                        parse_number(fields[3]).value_or(0),
                        parse_number(fields[4]).value_or(0),
                        fields[5]});
    }
  }
  return misses;
}

}  // namespace

LastFailure LastFailure::load(const Environment& environment) {
  const fs::path file = last_failure_file(environment);
  if (!is_file(file)) {
    throw Error("no command has failed under `underpin run` yet");
  }
  const std::string content = read_file(file, largest_last_failure);
  std::string_view rest = content;
  const auto damaged = [&] { return Error(format("{} is damaged; run the command again", file)); };
  const auto text = [&] {
    const std::size_t end = rest.find('\0');
    if (end == std::string_view::npos) {
      throw damaged();
    }
    return std::string(std::exchange(rest, rest.substr(end + 1)).substr(0, end));
  };
  const auto number = [&] {
    const std::optional<std::uint64_t> value = parse_number(text());
    if (!value) {
      throw damaged();
    }
    return static_cast<int>(*value);
  };
  LastFailure last{text()};
  last.run.ending = {number(), number(), number()};
  last.run.seconds = number() / 10.0;
  last.run.ended = fs::last_write_time(file);
  last.run.started = last.run.ended - std::chrono::seconds(static_cast<int>(last.run.seconds));
  for (int count = number(); count > 0; --count) {
    last.command.push_back(text());
  }
  last.output = rest;
  last.misses = load_misses(environment);
  if (last.command.empty()) {
    throw damaged();
  }
  if (last.folder != fs::current_path()) {
    throw Error(format("the last failure, of `{}`, was in {}; go there first",
                       shell_join(last.command), last.folder));
  }
  return last;
}

void LastFailure::save(const Environment& environment) const {
  Strings fields = {folder};
  for (const int number : {run.ending.exit_code, run.ending.signal, run.ending.start_error,
                           static_cast<int>(run.seconds * 10), static_cast<int>(command.size())}) {
    fields.push_back(std::to_string(number));
  }
  fields.insert(fields.end(), command.begin(), command.end());
  const fs::path file = last_failure_file(environment);
  make_private_folder(file.parent_path());
  write_file(file, join(fields, std::string_view("\0", 1)) + '\0' + output);
  make_private(file);
  save_misses(misses, environment);
}

void OutputKeeper::add(std::string_view bytes) {
  (start_.size() < bytes_per_end ? start_ : end_) += bytes;
  if (end_.size() > 2 * bytes_per_end) {
    end_.erase(0, bytes_per_end);
    has_gap_ = true;
  }
}

std::string OutputKeeper::text(const Findings& findings) const {
  std::string middle = has_gap_ ? "\n" : "";
  for (const Finding& finding : has_gap_ ? findings : Findings()) {
    for (const Evidence& evidence : finding.evidence) {
      middle += evidence.log_line ? evidence.text + '\n' : "";
    }
  }
  return start_ + middle + end_;
}

}  // namespace underpin
