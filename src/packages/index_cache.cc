#include "packages/index_cache.h"

#include "machine/prober.h"
#include "system/hash.h"

namespace underpin {
namespace {

constexpr const char* index_file_name = "file-index";

std::string stamp_of(const Paths& files) {
  std::string state;
  for (const fs::path& file : files) {
    state += format("{} {} {}\n", file.filename(), fs::file_size(file),
                    fs::last_write_time(file).time_since_epoch().count());
  }
  return sha256(state);
}

}  // namespace

const FileIndex& IndexCache::index(Freshness freshness) {
  if (!index_) {
    const fs::path file = folder_ / index_file_name;
    std::optional<FileIndex> cached = FileIndex::open(file);
    if (!cached && freshness == Freshness::any) {
      throw Error(
          format("{}'s index of files is not in your cache; `underpin provides NAME` without "
                 "--offline fetches it",
                 manager_));
    }
    index_ = cached && has_index(freshness) ? *cached : updated(cached);
  }
  return *index_;
}

bool IndexCache::has_index(Freshness freshness) const {
  return is_fresh_enough(folder_ / index_file_name, freshness, lifetime());
}

FileLock IndexCache::lock_lists() const {
  return FileLock(folder_ / "index.lock",
                  [&] { progress_("waiting for another underpin to finish fetching"); });
}

void IndexCache::note_gap(const std::string& reason) const { write_file(folder_ / "gap", reason); }

std::string IndexCache::gap() const { return read_settings_file(folder_ / "gap"); }

FileIndex IndexCache::updated(std::optional<FileIndex> cached) {
  const fs::path file = folder_ / index_file_name;
  const FileLock held = lock_lists();
  progress_(
      cached ? format("checking {}'s index of files", manager_)
             : format("fetching {}'s index of files into your cache (once; tens of MB)", manager_));
  Paths lists;
  try {
    lists = fetch_lists();
  } catch (const Error&) {
    if (!cached) {
      throw;
    }
    return *cached;
  }
  const std::string stamp = stamp_of(lists);
  if (cached = FileIndex::open(file); cached && cached->stamp() == stamp) {
    fs::last_write_time(file, fs::file_time_type::clock::now());
    return *cached;
  }
  FileIndex::Builder builder;
  read_lists(lists, builder);
  return std::move(builder).write(file, stamp);
}

}  // namespace underpin
