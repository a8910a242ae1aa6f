#include "report/store.h"

#include <set>

namespace underpin {
namespace {

std::string total_of(const std::vector<StoreEntry>& entries) {
  std::uint64_t bytes = 0;
  for (const StoreEntry& entry : entries) {
    bytes += entry.bytes;
  }
  return format("{} {}, {}", entries.size(), entries.size() == 1 ? "entry" : "entries",
                human_size(bytes));
}

/// An entry's path is CACHE/STORE/VERSION/KIND/NAME.
fs::path cache_of(const StoreEntry& entry) {
  return (entry.path / "../../../..").lexically_normal();
}

std::string list_of_files(const Paths& files) {
  constexpr std::size_t most_files_named = 8;
  Strings names;
  std::ranges::transform(files, std::back_inserter(names), short_path);
  return join_first(names, most_files_named);
}

void print_store_notes(const Console& console, const StoreListing& listing) {
  for (const std::string& note : listing.notes) {
    console.line({{"warning", Style::warning}, ": ", note});
  }
}

Json store_entry_json(const StoreEntry& entry) {
  return Json::object({{"path", entry.path.native()},
                       {"bytes", entry.bytes},
                       {"packages", Json::array(entry.packages, std::identity())},
                       {"projects", paths_json(entry.projects)},
                       {"built_files", paths_json(entry.built_files)}});
}

}  // namespace

void print_store(const Console& console, const StoreListing& listing) {
  const std::vector<StoreEntry>& entries = listing.entries;
  for (const StoreEntry& entry : entries) {
    const Strings projects(entry.projects.begin(), entry.projects.end());
    console.line(
        {format("{:>9}  {}/{}  ", human_size(entry.bytes), entry.path.parent_path().filename(),
                entry.path.filename()),
         entry.packages.empty() ? "" : join_first(entry.packages, 3) + "; ",
         projects.empty() ? "unused" : "used by " + join_first(projects, 2),
         entry.built_files.empty() ? "" : "; loaded by " + list_of_files(entry.built_files)});
  }
  console.line({{total_of(entries), Style::bold},
                entries.empty() ? "" : format(" in {}", cache_of(entries.front()))});
  print_store_notes(console, listing);
}

void print_store_cleaning(const Console& console, const StoreListing& listing) {
  console.line({{"removed", Style::success},
                format(" {}; kept {}", total_of(listing.removed), total_of(listing.entries))});
  std::set<fs::path> files;
  for (const StoreEntry& entry : listing.entries) {
    files.insert(entry.built_files.begin(), entry.built_files.end());
  }
  if (!files.empty()) {
    console.line({{"note", Style::note},
                  ": what these built files load is kept: ",
                  list_of_files({files.begin(), files.end()})});
  }
  print_store_notes(console, listing);
}

void print_files_to_rebuild(const Console& console, const Paths& files) {
  if (!files.empty()) {
    console.line({{"warning", Style::warning},
                  ": these built files load libraries of the repairs that are being removed, and "
                  "may not start until you build them again: ",
                  list_of_files(files)});
  }
}

std::vector<Json::Member> store_json(const StoreListing& listing) {
  return {{"entries", Json::array(listing.entries, store_entry_json)},
          {"removed", Json::array(listing.removed, store_entry_json)},
          {"notes", Json::array(listing.notes, std::identity())}};
}

Json paths_json(const Paths& paths) {
  return Json::array(paths, [](const fs::path& path) { return path.native(); });
}

}  // namespace underpin
