#include "snapshot/snapshot_file.h"

#include "base/escape.h"
#include "base/url_secrets.h"
#include "snapshot/layouts.h"
#include "system/archive.h"

namespace underpin {
namespace {

constexpr const char* format_key = "underpin_snapshot";

/// Enough for the error of a compiler.
constexpr std::size_t most_probe_output = 16'000;

void drop_private_parts(Machine& machine) {
  Settings& settings = machine.settings;
  for (const Environment all = settings.variables; const auto& [name, value] : all.variables()) {
    if (Masker::names_secret(name)) {
      settings.variables.unset(name);
    }
  }
  // The first field of a limit names users and groups.
  for (LimitLine& line : settings.limit_lines) {
    if (line.fields.size() > 1 && line.fields.front() != "*" && line.fields.front() != "root") {
      line.fields.front() = "USER";
    }
  }
}

/// What the judges take for granted, because observing guarantees it.
std::optional<std::string_view> broken_promise(const Snapshot& snapshot) {
  const Machine& machine = snapshot.machine;
  if (machine.host.architecture.empty()) {
    return ".machine.host.architecture";
  }
  if (machine.capacity.usable_cpus() == 0) {
    return ".machine.capacity.cpus";
  }
  if (machine.compilations.nvcc && machine.cuda.toolkits.empty()) {
    return ".machine.cuda.toolkits";
  }
  return std::nullopt;
}

Error unparsable(std::string_view text, const std::string& source) {
  if (trim(text).empty()) {
    return Error(
        format("{} is empty; take the snapshot again with `underpin snapshot -o FILE`", source));
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return Error(format("{} is in UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`", source));
  }
  if (text.starts_with("## ")) {
    return Error(format("{} is Markdown; take the snapshot without --markdown", source));
  }
  if (contains_text(text, format_key) || format("{{\"{}", format_key).starts_with(text)) {
    return Error(format("{} is truncated or damaged: its {} are not complete JSON; copy it again",
                        source, counted(text.size(), "byte")));
  }
  return Error(format("{} is not a snapshot; create one with `underpin snapshot -o FILE`", source));
}

}  // namespace

Snapshot masked(Snapshot snapshot, const Environment& environment) {
  drop_private_parts(snapshot.machine);
  Snapshot result = codec::masked(snapshot, Masker(environment));
  // Only now, since a secret that is cut in two would not be recognised.
  for (auto* compilation : {&result.machine.compilations.cxx, &result.machine.compilations.nvcc}) {
    if (*compilation) {
      std::string& output = (*compilation)->trial.output;
      output.resize(std::min(output.size(), most_probe_output));
    }
  }
  return result;
}

Json snapshot_json(const Snapshot& snapshot) {
  std::vector<Json::Member> members = codec::encode(snapshot, Masker()).members();
  members.insert(members.begin(), {format_key, snapshot_format});
  return Json::object(members);
}

Snapshot parse_snapshot(std::string_view text, const std::string& source) {
  const std::optional<Json> whole = Json::parse(text);
  if (!whole) {
    throw unparsable(text, source);
  }
  const Json json =
      (*whole)["snapshot"].type() == Json::Type::object ? (*whole)["snapshot"] : *whole;
  const std::int64_t version = json[format_key].integer();
  if (version < 1) {
    throw Error(
        format("{} is not a snapshot; create one with `underpin snapshot -o FILE`", source));
  }
  if (version > snapshot_format) {
    throw Error(
        format("{} has snapshot format {}, but this underpin reads up to {}; use a newer underpin",
               source, version, snapshot_format));
  }
  Snapshot snapshot;
  try {
    codec::decode(json.with_texts(mask_url_secrets), snapshot);  // 0.1.0 missed some
  } catch (const codec::Mismatch& mismatch) {
    throw Error(format("{} is damaged: {} has the wrong type", source, mismatch.place));
  }
  if (const auto place = broken_promise(snapshot)) {
    throw Error(format("{} is damaged: {} is missing", source, *place));
  }
  return snapshot;
}

Snapshot read_snapshot(const fs::path& path) {
  if (is_folder(path)) {
    throw Error(
        format("{} is a directory, not a snapshot; to compare the snapshots in it, run `underpin "
               "cluster --from {}`",
               path, shell_quote(path.native())));
  }
  if (std::error_code obstacle;
      path != "-" && fs::status(path, obstacle).type() == fs::file_type::not_found) {
    throw Error(format("{}; create a snapshot with `underpin snapshot -o FILE`",
                       os_error("read", path, ENOENT).what()));
  }
  if (is_file(path) && path.extension() == ".json") {
    return parse_snapshot(read_file(path, most_snapshot_bytes), path);
  }
  ArchiveReader reader(path == "-" ? ByteSource::of_standard_input() : ByteSource::of_stream(path),
                       ArchiveReader::Format::raw);
  return parse_snapshot(reader.find("*") ? reader.read_all(most_snapshot_bytes) : "", path);
}

}  // namespace underpin
