#include "logs/log_file.h"

#include "logs/json_logs.h"
#include "logs/scanner.h"
#include "system/archive.h"
#include "system/files.h"

namespace underpin {
namespace {

constexpr std::size_t sample_bytes = 65536;
constexpr std::size_t largest_notebook = 256'000'000;
constexpr std::size_t longest_record = 1'000'000;

/// A log may have colour codes, bells and backspaces, and after a crash of its machine NULs.
bool looks_binary(std::string_view start) {
  const auto is_alien = [](char byte) {
    return byte > '\0' && byte < ' ' && (byte < '\a' || byte > '\r') && byte != '\x1b';
  };
  const auto aliens = static_cast<std::size_t>(std::ranges::count_if(start, is_alien));
  const auto nuls = static_cast<std::size_t>(std::ranges::count(start, '\0'));
  return aliens * 25 > start.size() - nuls;
}

bool is_zip(std::string_view start) { return start.starts_with("PK\3\4"); }

void check_start(std::string_view start, const std::string& name) {
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    throw Error(format("{} is UTF-16; convert it with iconv -f UTF-16 -t UTF-8", name));
  }
  if (start.starts_with("\177ELF")) {
    throw Error(format("{} is a binary, not a log; `underpin why {}` tells whether it loads", name,
                       shell_quote(name)));
  }
  if (is_zip(start)) {
    throw Error(
        format("{} is a zip archive in a stream or in another archive; unpack it first", name));
  }
  if (looks_binary(start.substr(0, 8192))) {
    throw Error(format("{} is binary data, not a log", name));
  }
}

using Pieces = LogScanner::Pieces;

/// A pipe may give a few bytes at a time.
std::string read_start(ArchiveReader& reader) {
  std::string start;
  for (std::string_view piece;
       start.size() < sample_bytes && !(piece = reader.read_some()).empty();) {
    start += piece;
  }
  return start;
}

/// Nothing for a log without text.
std::optional<LogReading> scan_text(std::string_view start, const Pieces& rest,
                                    const std::string& name, const SignatureIndex& index) {
  LogScanner scanner(index, CommonMargin(start.substr(0, sample_bytes)));
  bool has_text = false;
  bool is_first = true;
  scanner.feed_all([&] {
    const std::string_view piece = std::exchange(is_first, false) ? start : rest();
    has_text = has_text ||
               piece.find_first_not_of(std::string_view(" \t\r\n\0", 5)) != std::string_view::npos;
    return piece;
  });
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
  if (reading.undecodable_line) {
    reading.undecodable_line->file = name;
  }
  return reading;
}

std::optional<LogReading> read_docker_log(std::string records, ArchiveReader& reader,
                                          const std::string& name, const SignatureIndex& index) {
  std::string text;
  const Pieces next = [&]() -> std::string_view {
    text.clear();
    for (bool has_ended = false; text.empty() && !has_ended;) {
      const std::string_view piece = reader.read_some();
      has_ended = piece.empty();
      records += piece;
      const std::size_t whole = has_ended || records.size() > longest_record + piece.size()
                                    ? records.size()
                                    : records.rfind('\n') + 1;
      text = text_of_docker_log(std::string_view(records).substr(0, whole));
      records.erase(0, whole);
    }
    return text;
  };
  return scan_text(next(), next, name, index);
}

std::optional<LogReading> read_notebook(std::string json, ArchiveReader& reader,
                                        const std::string& name, const SignatureIndex& index) {
  json += reader.read_all(largest_notebook);
  const Pieces no_more = [] { return std::string_view(); };
  if (const std::optional<std::string> text = text_of_notebook(json)) {
    return scan_text(*text, no_more, name + " (outputs)", index);
  }
  if (contains_text(json, "\"cell_type\"")) {
    throw Error(format("{} is a notebook whose JSON is damaged or cut short", name));
  }
  return scan_text(json, no_more, name, index);
}

/// Reads the rest of the reader's current member.
std::optional<LogReading> read_log(std::string start, ArchiveReader& reader,
                                   const std::string& name, const SignatureIndex& index) {
  if (starts_docker_log(start)) {
    return read_docker_log(std::move(start), reader, name, index);
  }
  if (starts_notebook(start)) {
    return read_notebook(std::move(start), reader, name, index);
  }
  return scan_text(start, [&] { return reader.read_some(); }, name, index);
}

void merge_into(LogReading& all, LogReading more) {
  constexpr std::ptrdiff_t most_of_a_kind = 3 * ClueList::most_subjects_per_signature;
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
  if (all.likeliest_lines.empty() ||
      std::tuple(more.has_own_error, more.shows_failure, more.is_suspect) >
          std::tuple(all.has_own_error, all.shows_failure, all.is_suspect)) {
    all.likeliest_lines = std::move(more.likeliest_lines);
  }
  all.has_own_error = all.has_own_error || more.has_own_error;
  all.has_succeeded = all.has_succeeded && more.has_succeeded;
  all.undecodable_line = all.undecodable_line ? all.undecodable_line : more.undecodable_line;
  all.follow_on_errors += more.follow_on_errors;
  all.shows_failure = all.shows_failure || more.shows_failure;
  all.is_suspect = all.is_suspect || more.is_suspect;
  all.facts.merge(more.facts);
}

void add_to(std::optional<LogReading>& all, std::optional<LogReading> more) {
  if (all && more) {
    merge_into(*all, std::move(*more));
  } else if (more) {
    all = std::move(more);
  }
}

/// A CI service packs the logs of all jobs and steps, and says at the end of those that failed.
std::optional<LogReading> read_zip(const std::string& name, const SignatureIndex& index) {
  std::optional<LogReading> judged;
  std::optional<LogReading> others;
  for (ArchiveReader reader(ByteSource::of_file(name), ArchiveReader::Format::zip);
       reader.find("*");) {
    std::string start = read_start(reader);
    if (!looks_binary(start)) {
      auto reading =
          read_log(std::move(start), reader, format("{}/{}", name, reader.member_name()), index);
      std::optional<LogReading>& group = reading && reading->has_verdict ? judged : others;
      add_to(group, std::move(reading));
    }
  }
  if (!judged && !others) {
    throw Error(format("{} is a zip archive with no log in it", name));
  }
  return judged ? judged : others;
}

std::optional<LogReading> read_file_of_logs(const std::string& name, const SignatureIndex& index) {
  const ByteSource source =
      name == "-" ? ByteSource::of_standard_input() : ByteSource::of_stream(name);
  ArchiveReader reader(source, ArchiveReader::Format::raw);
  if (!reader.find("*")) {
    return std::nullopt;
  }
  std::string start = read_start(reader);
  if (is_zip(start) && name != "-" && is_file(name)) {
    return read_zip(name, index);
  }
  check_start(start, source.name);
  return read_log(std::move(start), reader, name, index);
}

}  // namespace

LogReading read_logs_of_one_run(const Strings& names, const Signatures& signatures) {
  const SignatureIndex index(signatures);
  std::optional<LogReading> all;
  for (const std::string& name : names) {
    add_to(all, read_file_of_logs(name, index));
  }
  if (!all) {
    const std::string which = names.front() == "-" ? "standard input" : names.front();
    throw Error(format("{} is empty; if the errors went to standard error, keep them with 2>&1",
                       names.size() == 1 ? which : "each log"));
  }
  return std::move(*all);
}

}  // namespace underpin
