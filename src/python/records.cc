#include "python/records.h"

#include "base/json.h"
#include "loader/companions.h"
#include "python/versions.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

using Installer = PackageRecord::Installer;

MappedFile mapped_or_empty(const fs::path& file) {
  int absent = 0;
  return {file, absent};
}

bool is_code(std::string_view path) { return path.ends_with(".py") || is_named_like_library(path); }

Installer installer_of(const fs::path& folder) {
  const MappedFile file = mapped_or_empty(folder / "INSTALLER");
  const std::string_view name = trim(file.bytes());
  if (name == "conda") {
    return Installer::conda;
  }
  // Debian keeps the RECORD of a package that it has changed since, and names no installer.
  if (!is_file(folder / "RECORD") || name.empty() || name == "rpm" || name == "debian") {
    return Installer::other;
  }
  return name.starts_with("uv") ? Installer::uv : Installer::pip;
}

Strings top_level_modules(const std::vector<ListedFile>& files) {
  Strings modules;
  for (const ListedFile& file : files) {
    const std::string_view entry = std::string_view(file.path).substr(0, file.path.find('/'));
    const bool is_folder = entry.size() < file.path.size();
    const std::string_view module = entry.substr(0, entry.find('.'));
    if (!(is_folder && module != entry) && !contains(modules, module)) {
      modules.emplace_back(module);
    }
  }
  return modules;
}

/// conda writes its own prefix into some files, which changes their size.
ListedFile listed_by_conda(const Json& entry) {
  const std::string installed = entry["sha256_in_prefix"].text();
  const bool is_unchanged = entry["path_type"].text() == "hardlink" &&
                            entry["prefix_placeholder"].text().empty() &&
                            (installed.empty() || installed == entry["sha256"].text());
  const auto size = static_cast<std::uint64_t>(entry["size_in_bytes"].integer());
  return {entry["_path"].text(), is_unchanged && size > 0 ? std::optional(size) : std::nullopt};
}

std::vector<ListedFile> files_in_record(std::string_view text,
                                        bool (*is_wanted)(std::string_view path)) {
  std::vector<ListedFile> files;
  while (!text.empty()) {
    const std::string_view line(
        text.begin(), std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::size_t last = line.rfind(',');
    const std::size_t first = last == 0 ? std::string_view::npos : line.rfind(',', last - 1);
    if (first == std::string_view::npos) {
      continue;
    }
    const std::string_view field = line.substr(0, first);
    std::string path = field.size() > 1 && field.starts_with('"')
                           ? replace_all(field.substr(1, field.size() - 2), "\"\"", "\"")
                           : std::string(field);
    if (is_wanted(path)) {
      files.push_back({std::move(path), parse_number(line.substr(last + 1))});
    }
  }
  return files;
}

}  // namespace

std::vector<ListedFile> parse_whole_file_record(std::string_view text) {
  return files_in_record(text, [](std::string_view) { return true; });
}

std::vector<ListedFile> parse_file_record(std::string_view text) {
  return files_in_record(text, [](std::string_view path) {
    // An installer rewrites the first line of a script.
    return is_code(path) && !(path.starts_with("..") && path.ends_with(".py"));
  });
}

Paths PackageRecord::binaries() const {
  Paths found;
  for (const ListedFile& file : files) {
    if (file.is_binary()) {
      found.push_back(base / file.path);
    }
  }
  return found;
}

bool PackageRecord::has_installed(const PackageRecord& package) const {
  const auto& folders = archive.value().info_folders;
  const auto listed = folders.find(package.path.filename());
  std::error_code absent;
  return listed != folders.end() &&
         listed->second == fs::file_size(package.path / "RECORD", absent);
}

std::optional<PackageRecord> PackageRecord::of_info_folder(const fs::path& folder) {
  const fs::path header = folder / (folder.extension() == ".dist-info" ? "METADATA" : "PKG-INFO");
  Metadata metadata = Metadata::parse(mapped_or_empty(is_file(folder) ? folder : header).bytes());
  if (!Requirement::parse(metadata.name) || metadata.version.empty()) {
    return std::nullopt;
  }
  PackageRecord record{.name = Requirement::parse(metadata.name)->name,
                       .version = metadata.version,
                       .base = folder.parent_path(),
                       .path = folder,
                       .installer = installer_of(folder),
                       .files = parse_file_record(mapped_or_empty(folder / "RECORD").bytes()),
                       .requirements = std::move(metadata.requirements)};
  record.modules = top_level_modules(record.files);
  if (record.modules.empty()) {
    const MappedFile list = mapped_or_empty(folder / "top_level.txt");
    const auto names = words(list.bytes());
    record.modules = {names.begin(), names.end()};
  }
  if (record.modules.empty()) {
    record.modules = {normal_project_name(record.name)};
  }
  if (record.installer != Installer::conda) {  // whose builders have left such traces in all
    record.is_direct = is_file(folder / "direct_url.json");
    record.may_be_built_here = record.version == public_version(record.version) &&
                               contains_text(mapped_or_empty(folder / "WHEEL").bytes(), "-linux_");
  }
  return record;
}

std::optional<PackageRecord> PackageRecord::of_conda_meta(const fs::path& file) {
  const Json meta = Json::parse(mapped_or_empty(file).bytes()).value_or(Json());
  PackageRecord record{
      .name = meta["name"].text(),
      .version = meta["version"].text(),
      .base = file.parent_path().parent_path(),
      .path = file,
      .installer = Installer::conda,
      .archive = CondaArchive{meta["build"].text(), meta["url"].text(), meta["sha256"].text(),
                              static_cast<std::uint64_t>(meta["size"].integer())}};
  std::ranges::transform(meta["depends"].items(), std::back_inserter(record.archive->depends),
                         &Json::text);
  for (const Json& entry : meta["paths_data"]["paths"].items()) {
    const std::string path = entry["_path"].text();
    if (path.ends_with(".dist-info/RECORD")) {
      record.archive->info_folders[fs::path(path).parent_path().filename()] =
          static_cast<std::uint64_t>(entry["size_in_bytes"].integer());
    } else if (is_code(path) && !path.starts_with("python-scripts/")) {  // those have moved to bin/
      record.files.push_back(listed_by_conda(entry));
    }
  }
  return record.name.empty() || record.version.empty() ? std::nullopt
                                                       : std::optional(std::move(record));
}

}  // namespace underpin
