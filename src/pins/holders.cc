#include "pins/holders.h"

#include "base/escape.h"
#include "base/toml.h"
#include "base/url.h"
#include "system/hash.h"
#include "system/lock.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

constexpr std::uint64_t largest_holder_record = 16'000'000;

std::string hash_of_content(const fs::path& file) {
  int absent = 0;
  return is_file(file) ? short_hash(MappedFile(file, absent).bytes()) : "";
}

/// Whether a file of CMake targets has one of the entries, or a manifest the NAME of one that is
/// called NAME-VERSION-KEY. With no entries to go by, any file may be the one.
bool names_one_of(const fs::path& file, const Strings& entries) {
  int unreadable = 0;
  const std::string text = replace_all(MappedFile(file, unreadable).bytes(), "'", "\"");
  return entries.empty() || std::ranges::any_of(entries, [&](const std::string& entry) {
           for (std::size_t end = 0; (end = entry.find('-', end + 1)) != std::string::npos;) {
             if (contains_text(text, format("\"{}\"", entry.substr(0, end)))) {
               return true;
             }
           }
           return contains_text(text, entry);
         });
}

/// TOML has only UTF-8, so any other path is written as a file: URL.
std::string quote_path(const fs::path& path) {
  if (printable(path.native()) == path.native()) {
    return toml_quote(path.native());
  }
  std::string url = "file://";
  for (const char byte : path.native()) {
    url += byte == '/' ? "/" : format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return toml_quote(url);
}

fs::path path_at(const TomlTable& record, std::string_view key) {
  return Url(record.text_or(key, "")).local_file().value_or("");
}

}  // namespace

Holder Holders::of(const fs::path& file) const {
  return read(record_of(file)).value_or(unrecorded(file));
}

std::vector<Holder> Holders::all() const {
  std::vector<Holder> holders;
  for (const fs::path& record : glob_under(records_, "*")) {
    // One with an extension is still being written.
    if (auto holder = record.has_extension() ? std::nullopt : read(record)) {
      holders.push_back(std::move(*holder));
    }
  }
  return holders;
}

void Holders::update(const fs::path& file, const std::function<void(Strings&)>& edit) const {
  const auto updated = [&] {
    Holder holder = unrecorded(file);
    holder.folder_identity = folder_identity(holder.folder);
    holder.entries = has_record(file) ? of(file).entries : entries_before_move(holder);
    edit(holder.entries);
    std::ranges::sort(holder.entries);
    holder.file_hash = hash_of_content(file);
    holder.mount_point = mount_point_of(holder.folder);
    return holder;
  };
  const Holder before = of(file);
  const Holder after = updated();
  // A store that is read-only here still serves what it has.
  if (after == before || (is_folder(records_) && !is_writable(records_))) {
    return;
  }
  const FileLock held(records_.native() + ".lock");
  write(updated());
}

void Holders::forget(const Holder& holder) const {
  const FileLock held(records_.native() + ".lock");
  if (!holder.is_forgotten && of(holder.file) == holder) {
    Holder forgotten = holder;
    forgotten.is_forgotten = true;
    write(forgotten);
  }
}

Whereabouts Holders::locate(const Holder& holder, MovedFolderSearch& search) const {
  const bool has_identity = !holder.folder_identity.empty();
  const auto is_same_folder = [&](const fs::path& folder) {
    return has_identity && folder_identity(folder) == holder.folder_identity;
  };
  if (is_file(holder.file) || is_same_folder(holder.folder) ||
      (!has_identity && is_folder(holder.folder))) {
    return {{holder.folder}};
  }
  if (holder.is_forgotten) {
    return {};
  }
  // A move to another file system makes a copy. One that has its own record holds for itself.
  const auto is_copy = [&](const fs::path& folder) {
    const fs::path file = holder.file_in(folder);
    return is_file(file) && !has_record(file) &&
           (has_identity ? hash_of_content(file) == holder.file_hash
                         : names_one_of(file, holder.entries));
  };
  const auto found = search.find(holder.folder, [&](const fs::path& folder) {
    return is_same_folder(folder) || is_copy(folder);
  });
  if (const auto same = std::ranges::find_if(found.folders, is_same_folder);
      same != found.folders.end()) {
    return {{*same}};
  }
  // The disk may be unmounted, or another host's or container's.
  const fs::path& mount = holder.mount_point;
  const bool is_mounted = mount.empty() || (is_folder(mount) && mount_point_of(mount) == mount);
  return {found.folders, !found.folders.empty() || (found.is_complete && is_mounted)};
}

Strings Holders::entries_before_move(const Holder& holder) const {
  for (const Holder& earlier : all()) {
    if (earlier.folder_identity == holder.folder_identity &&
        earlier.file_in(holder.folder) == holder.file) {
      return earlier.entries;
    }
  }
  return {};
}

fs::path Holders::record_of(const fs::path& file) const {
  return records_ / short_hash(file.native());
}

Holder Holders::unrecorded(const fs::path& file) const {
  Holder holder{file, file};
  for (int level = 0; level < depth_; ++level) {
    holder.folder = holder.folder.parent_path();
  }
  return holder;
}

std::optional<Holder> Holders::read(const fs::path& record) const {
  try {
    const TomlTable table = TomlTable::parse(read_file(record, largest_holder_record), "");
    Holder holder = unrecorded(path_at(table, "holder"));
    holder.entries = table.texts("entries");
    holder.folder_identity = table.text_or("folder_identity", "");
    holder.file_hash = table.text_or("file_hash", "");
    holder.mount_point = path_at(table, "mount_point");
    holder.is_forgotten = table.flag("forgotten");
    return holder.file.is_absolute() ? std::optional(holder) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void Holders::write(const Holder& holder) const {
  Strings entries;
  std::ranges::transform(holder.entries, std::back_inserter(entries), toml_quote);
  make_folders(records_);
  write_file(
      record_of(holder.file),
      format("holder = {}\nentries = [{}]\nfolder_identity = {}\nfile_hash = {}\n"
             "mount_point = {}\nforgotten = {}\n",
             quote_path(holder.file), join(entries, ", "), toml_quote(holder.folder_identity),
             toml_quote(holder.file_hash), quote_path(holder.mount_point), holder.is_forgotten));
}

}  // namespace underpin
