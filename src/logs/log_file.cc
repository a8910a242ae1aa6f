#include "logs/log_file.h"

#include "logs/scanner.h"
#include "system/archive.h"

namespace underpin {
namespace {

/// A log may have colour codes, bells and backspaces, and after a crash of its machine NULs.
bool looks_binary(std::string_view start) {
  const auto is_alien = [](char byte) {
    return byte > '\0' && byte < ' ' && (byte < '\a' || byte > '\r') && byte != '\x1b';
  };
  const auto aliens = static_cast<std::size_t>(std::ranges::count_if(start, is_alien));
  const auto nuls = static_cast<std::size_t>(std::ranges::count(start, '\0'));
  return aliens * 25 > start.size() - nuls;
}

void check_start(std::string_view start, const std::string& name) {
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    throw Error(format("{} is UTF-16; convert it with iconv -f UTF-16 -t UTF-8", name));
  }
  if (start.starts_with("\177ELF")) {
    throw Error(format("{} is a binary, not a log; `underpin why` tells whether it loads", name));
  }
  if (start.starts_with("PK\3\4")) {
    throw Error(format("{} is a zip archive; unpack it, and name the logs in it", name));
  }
  if (looks_binary(start.substr(0, 8192))) {
    throw Error(format("{} is binary data, not a log", name));
  }
}

/// Nothing for a log without text.
std::optional<LogReading> read_log(const std::string& name, const Matcher& matcher) {
  const ByteSource source =
      name == "-" ? ByteSource::of_standard_input() : ByteSource::of_stream(name);
  ArchiveReader reader(source, ArchiveReader::Format::raw);
  LogScanner scanner(matcher);
  std::string_view piece = reader.find("*") ? reader.read_some() : "";
  check_start(piece, source.name);
  bool has_text = false;
  for (; !piece.empty(); piece = reader.read_some()) {
    has_text = has_text ||
               piece.find_first_not_of(std::string_view(" \t\r\n\0", 5)) != std::string_view::npos;
    scanner.feed(0, piece);
  }
  if (!has_text) {
    return std::nullopt;
  }
  LogReading reading = std::move(scanner).finish();
  for (Clue& clue : reading.clues) {
    clue.line.file = name;
  }
  for (LogLine& line : reading.likeliest_lines) {
    line.file = name;
  }
  return reading;
}

void merge_into(LogReading& all, LogReading more) {
  constexpr std::ptrdiff_t most_of_a_kind = 3 * Tracker::most_subjects_per_signature;
  const std::size_t first_episode = all.clues.empty() ? 0 : all.clues.back().episode + 1;
  for (Clue& clue : more.clues) {
    const auto is_of_its_kind = [&](const Clue& known) {
      return known.traits.source == clue.traits.source;
    };
    const auto same = std::ranges::find_if(all.clues, [&](const Clue& known) {
      return is_of_its_kind(known) && known.subject == clue.subject &&
             known.standing == clue.standing;
    });
    if (same != all.clues.end()) {
      same->repeats += clue.repeats + 1;
    } else if (std::ranges::count_if(all.clues, is_of_its_kind) < most_of_a_kind) {
      clue.episode += first_episode;
      all.clues.push_back(std::move(clue));
    }
  }
  if (all.likeliest_lines.empty() || std::pair(more.shows_failure, more.is_suspect) >
                                         std::pair(all.shows_failure, all.is_suspect)) {
    all.likeliest_lines = std::move(more.likeliest_lines);
  }
  all.follow_on_errors += more.follow_on_errors;
  all.shows_failure = all.shows_failure || more.shows_failure;
  all.is_suspect = all.is_suspect || more.is_suspect;
  all.facts.merge(more.facts);
}

}  // namespace

LogReading read_logs_of_one_run(const Strings& names, const Signatures& signatures) {
  const Matcher matcher(signatures);
  std::optional<LogReading> all;
  for (const std::string& name : names) {
    if (std::optional<LogReading> reading = read_log(name, matcher)) {
      merge_into(all ? *all : all.emplace(), std::move(*reading));
    }
  }
  if (!all) {
    const std::string which = names.front() == "-" ? "standard input" : names.front();
    throw Error(format("{} is empty; if the errors went to standard error, keep them with 2>&1",
                       names.size() == 1 ? which : "each log"));
  }
  return std::move(*all);
}

}  // namespace underpin
