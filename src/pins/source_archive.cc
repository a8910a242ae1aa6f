#include "pins/source_archive.h"

#include "system/archive.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

constexpr std::uint64_t most_source_bytes = 20'000'000'000;
constexpr std::size_t most_source_files = 1'000'000;

bool is_zip(std::string_view bytes) { return bytes.starts_with("PK\3\4"); }

bool starts_as_archive(std::string_view bytes) {
  constexpr std::array magics = {"\x1f\x8b", "BZh", "\3757zXZ", "\x28\xb5\x2f\xfd", "\x04\"M\x18"};
  constexpr std::size_t tar_magic_offset = 257;
  return is_zip(bytes) ||
         std::ranges::any_of(magics, [&](const char* magic) { return bytes.starts_with(magic); }) ||
         bytes.substr(std::min(tar_magic_offset, bytes.size())).starts_with("ustar");
}

ArchiveReader::Format format_of(const fs::path& archive) {
  return is_zip(MappedFile(archive).bytes()) ? ArchiveReader::Format::zip
                                             : ArchiveReader::Format::tar;
}

/// Messages call it "the archive", because its name in the store is only a hash.
ByteSource bytes_of(const fs::path& archive) {
  ByteSource source = ByteSource::of_file(archive);
  source.name = "the archive";
  return source;
}

Strings member_names(const fs::path& archive, ArchiveReader::Format kind) {
  ArchiveReader reader(bytes_of(archive), kind);
  Strings names;
  std::uint64_t bytes = 0;
  const auto check_limits = [&] {
    if (bytes > most_source_bytes || names.size() > most_source_files) {
      throw Error(format("the archive contains more than the limit of {} or {} files",
                         human_size(most_source_bytes), most_source_files));
    }
  };
  while (reader.find("*")) {
    names.push_back(reader.member_name());
    check_limits();
    for (std::string_view piece = reader.read_some(); !piece.empty(); piece = reader.read_some()) {
      bytes += piece.size();
      check_limits();
    }
  }
  return names;
}

bool is_cut(const fs::path& archive) {
  try {
    member_names(archive, format_of(archive));
    // A tar archive can end before its compressed stream does.
    member_names(archive, ArchiveReader::Format::raw);
    return false;
  } catch (const Error&) {
    return true;
  }
}

void refuse_escaping_links(const fs::path& top) {
  walk_files(
      top, SIZE_MAX, [](const fs::path&) { return true; },
      [&](const fs::path& file) {
        if (fs::is_symlink(file) &&
            !is_within(real_path(file.parent_path() / fs::read_symlink(file)), top)) {
          throw Error(format("the link {} in the archive points outside it, to {}",
                             file.lexically_relative(top), fs::read_symlink(file)));
        }
      });
}

}  // namespace

Strings list_sources(const fs::path& archive) {
  Strings names;
  for (const std::string& name : member_names(archive, format_of(archive))) {
    const fs::path path = name;
    if (path.is_absolute() || contains(path, "..")) {
      throw Error(format("the name {} in the archive points outside it", name));
    }
    if (path.lexically_normal() != ".") {
      names.push_back(path.lexically_normal());
    }
  }
  const std::string top = names.empty() ? "" : names.front().substr(0, names.front().find('/') + 1);
  if (std::ranges::all_of(names, [&](const std::string& name) { return name.starts_with(top); })) {
    std::ranges::for_each(names, [&](std::string& name) { name.erase(0, top.size()); });
  }
  return names;
}

fs::path unpack_sources(const fs::path& archive, const fs::path& folder) {
  list_sources(archive);  // what it refuses is refused before anything is written
  make_folders(folder);
  ArchiveReader(bytes_of(archive), format_of(archive)).unpack_into(folder);
  refuse_escaping_links(real_path(folder));
  const Strings names = list_folder(folder);
  return names.size() == 1 && is_folder(folder / names.front()) ? folder / names.front() : folder;
}

HashMismatch explain_mismatch(const fs::path& file, bool is_meant_as_archive) {
  const MappedFile mapped(file);
  const std::string_view bytes = mapped.bytes();
  const std::string start = lower_case(bytes.substr(0, 1024));
  if (bytes.empty()) {
    return {Cause::download_failed, "it is empty: the download failed"};
  }
  if (starts_as_archive(bytes)) {
    return is_cut(file)
               ? HashMismatch{Cause::download_failed, format("it is truncated or damaged: its {} "
                                                             "bytes are not a complete archive",
                                                             bytes.size())}
               : HashMismatch{Cause::checksum_mismatch,
                              "it is a complete archive, so its content has changed"};
  }
  if (contains_text(start, "<html") || contains_text(start, "<!doctype html")) {
    return {Cause::download_failed,
            "it is an HTML page, such as a proxy or a login form sends in place of a file"};
  }
  if (start.starts_with("version https://git-lfs")) {
    return {Cause::download_failed, "it is a Git LFS pointer, not the file itself"};
  }
  return is_meant_as_archive
             ? HashMismatch{Cause::download_failed,
                            format("its {} bytes are not an archive at all", bytes.size())}
             : HashMismatch{Cause::checksum_mismatch, "its content has changed"};
}

}  // namespace underpin
