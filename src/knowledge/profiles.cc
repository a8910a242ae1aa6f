#include "knowledge/profiles.h"

#include "base/pattern.h"
#include "knowledge/embedded.h"
#include "knowledge/mpi.h"

namespace underpin {
namespace {

using NeedKind = Prerequisite::Kind;

constexpr std::int64_t profile_format = 1;
constexpr std::uint64_t largest_profile = 1'000'000;
constexpr std::size_t most_needs = 500;
constexpr std::uint64_t gigabyte = 1'000'000'000;

constexpr auto components =
    std::to_array<std::string_view>({"cuda", "cudnn", "nccl", "gpu", "mpi", "python-headers"});

VersionRange range_at(const TomlTable& table, std::string_view key) {
  const auto range = VersionRange::parse(table.text_or(key, ""));
  if (!range) {
    throw table.error(key, R"(write versions as ">=3.18", "<=8", "3.7 to 3.9" or "10.1, 11.1")");
  }
  return *range;
}

std::uint64_t amount_at(const TomlTable& table, std::string_view key, std::int64_t fallback) {
  const std::int64_t amount = table.has(key) ? table.integer(key) : fallback;
  if (table.has(key) && (amount < 1 || amount > 1'000'000'000)) {
    throw table.error(key, "a number from 1 to 1000000000 is expected");
  }
  return static_cast<std::uint64_t>(amount);
}

/// These end up in an install command, where an option or a path would do something else.
std::string packages_at(const TomlTable& table, std::string_view key) {
  static const Pattern plain(R"(^(?:\w[\w.+-]*(?: \w[\w.+-]*)*)?$)");
  std::string packages = table.text_or(key, "");
  if (!plain.found_in(packages)) {
    throw table.error(key, "names of packages are expected");
  }
  return packages;
}

void check_names(const Prerequisite& need, const TomlTable& table) {
  static const Pattern file(R"(^\w[\w.+-]*$)");
  static const Pattern header(R"(^\w[\w.+-]*(?:/\w[\w.+-]*)*$)");
  const std::string_view key = prerequisite_kinds.of(need.kind);
  for (const std::string& name : need.names) {
    if (!(need.kind == NeedKind::header ? header : file).found_in(name)) {
      throw table.error(key, format("`{}` is not a plain name", name));
    }
    if (need.kind == NeedKind::component && !contains(components, name)) {
      throw table.error(key, format("`{}` is not one of {}", name,
                                    join({components.begin(), components.end()}, ", ")));
    }
  }
  const bool has_version = need.kind == NeedKind::module ||
                           (need.kind == NeedKind::component && need.name() != "python-headers") ||
                           (need.kind == NeedKind::program && tells_version(need.name()));
  if (!has_version && !(need.version.is_open() && need.tested.is_open())) {
    throw table.error(key, format("underpin cannot detect the version of {}", need.name()));
  }
  if (!need.abi.empty() && need.abi != open_mpi_abi && need.abi != mpich_abi) {
    throw table.error("abi", format("{} or {} is expected", open_mpi_abi, mpich_abi));
  }
}

Prerequisite read_prerequisite(const TomlTable& table) {
  table.allow_only({"program", "header", "library", "link-library", "module", "component", "also",
                    "version", "tested", "when_cuda", "optional", "purpose", "how", "abi", "apt",
                    "dnf", "pip"});
  Prerequisite need{.version = range_at(table, "version"),
                    .tested = range_at(table, "tested"),
                    .when_cuda = range_at(table, "when_cuda"),
                    .is_optional = table.flag("optional"),
                    .purpose = table.text_or("purpose", ""),
                    .how = table.text_or("how", ""),
                    .abi = table.text_or("abi", ""),
                    .apt = packages_at(table, "apt"),
                    .dnf = packages_at(table, "dnf"),
                    .pip = packages_at(table, "pip")};
  for (const auto& [kind, key] : prerequisite_kinds.entries) {
    if (table.has(key)) {
      need.kind = kind;
      need.names.push_back(table.text(key));
    }
  }
  if (need.names.size() != 1) {
    throw table.error("need",
                      "exactly one of program, header, library, link-library, module and "
                      "component is expected");
  }
  if (need.is(NeedKind::program, "python3")) {
    need.names = {"python"};
  }
  std::ranges::copy(table.texts("also"), std::back_inserter(need.names));
  check_names(need, table);
  return need;
}

}  // namespace

Profile parse_profile(std::string_view text, std::string_view file_name) {
  const TomlTable table = TomlTable::parse(text, file_name);
  table.require_format(profile_format);
  table.allow_only({"format", "name", "aliases", "version", "current", "title", "source", "markers",
                    "open_files", "disk_gb", "memory_per_job_gb", "build", "notes", "need"});
  Profile profile{.name = table.text("name"),
                  .aliases = table.texts("aliases"),
                  .version = table.text_or("version", ""),
                  .is_current = table.flag("current"),
                  .title = table.text_or("title", table.text("name")),
                  .markers = table.texts("markers"),
                  .open_files = amount_at(table, "open_files", 0),
                  .disk_bytes = amount_at(table, "disk_gb", 0) * gigabyte,
                  .bytes_per_job = amount_at(table, "memory_per_job_gb", 2) * gigabyte,
                  .build = table.text_or("build", ""),
                  .notes = table.texts("notes")};
  const std::vector<TomlTable> needs = table.tables("need");
  if (needs.size() > most_needs) {
    throw table.error("need", format("a profile has at most {} needs", most_needs));
  }
  std::ranges::transform(needs, std::back_inserter(profile.needs), read_prerequisite);
  return profile;
}

Profile read_profile(const fs::path& path) {
  return parse_profile(read_file(path, largest_profile), path.native());
}

std::vector<Profile> known_profiles(const Environment& environment) {
  std::vector<Profile> profiles;
  if (const auto folder = environment.config_folder()) {
    std::ranges::transform(glob_under(*folder, "profiles/*.toml"), std::back_inserter(profiles),
                           read_profile);
  }
  for (const std::string_view name : embedded_names()) {
    if (name.starts_with("profiles/")) {
      profiles.push_back(parse_profile(embedded_text(name).value(), name));
    }
  }
  return profiles;
}

bool tells_version(std::string_view program) {
  static const Pattern name(
      R"(^(?:autoconf|automake|bison|clang|clang\+\+|cmake|flex|g\+\+|gcc|gfortran|git|libtoolize|)"
      R"(llvm-config|m4|make|meson|nasm|ninja|patch|patchelf|pkg-config|protoc|python|swig))"
      R"((?:-?[\d.]+)?$)");
  return name.found_in(program);
}

}  // namespace underpin
