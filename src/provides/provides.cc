#include "provides/provides.h"

#include <set>

#include "provides/local_copies.h"
#include "provides/package_search.h"
#include "supply/cuda_release.h"

namespace underpin {
namespace {

/// Adds those of `items` whose `key` is new.
template <typename Item, typename Key>
void add_new(std::vector<OfKind<Item>>& list, const std::vector<Item>& items, std::string_view kind,
             Key key) {
  for (const Item& item : items) {
    if (std::ranges::none_of(list, [&](const Item& other) { return key(other) == key(item); })) {
      list.push_back({item, kind});
    }
  }
}

/// A file list that shows the file where tools look outranks all else, whichever the source.
int rank_of(const Listing& listing) {
  if (listing.ground >= Ground::unchecked) {
    return 3;
  }
  if (listing.install_command.empty()) {
    return 2;
  }
  return listing.ground == Ground::side_folder ? 1 : 0;
}

/// A package appears once, with its best evidence.
void rank_listings(std::vector<OfKind<Listing>> all, ProvidesAnswer& answer) {
  std::ranges::stable_sort(all, {}, [](const Listing& listing) {
    return std::pair(listing.ground == Ground::name_only, rank_of(listing));
  });
  std::set<std::pair<std::string, std::string>> seen;
  for (OfKind<Listing>& listing : all) {
    if (seen.emplace(listing.source, listing.name).second) {
      (listing.ground == Ground::name_only ? answer.namesakes : answer.packages)
          .push_back(std::move(listing));
    }
  }
}

}  // namespace

ProvidesAnswer ask_provides(const ProvidesQuestion& question, const Environment& environment,
                            const Progress& progress) {
  const std::vector<Reading> readings = readings_of(question.name, question.kind);
  if (!question.user.empty() && readings.front().need.kind != Need::Kind::library) {
    throw Error(format(
        "--for needs a soname or a version tag, and `{}` is neither; run the command without --for",
        question.name));
  }
  ProvidesAnswer answer{question.name};
  CopySearch copies(environment);
  PackageSearch search(environment, question.freshness, progress);
  std::vector<OfKind<Listing>> listings;
  for (const Reading& reading : readings) {
    Meaning meaning = meaning_of(reading, question.user);
    meaning.need = with_cuda_release(std::move(meaning.need), environment);
    add_new(answer.upstream, meaning.upstream, reading.kind(),
            [](const Upstream& each) { return each.project; });
    for (const std::string& note : meaning.notes) {
      append_once(answer.notes, note);
    }
    if (meaning.need.name.empty()) {
      continue;
    }
    add_new(answer.copies, local_copies(meaning, copies, environment), reading.kind(),
            [](const LocalCopy& copy) { return copy.path; });
    for (const fs::path& tree : copies.trees_cut_short(meaning.need.kind)) {
      append_once(answer.notes, note_on_partial_search(tree));
    }
    for (const Listing& listing :
         meaning.packages_apply ? search.packages_for(meaning) : Listings()) {
      listings.push_back({listing, reading.kind()});
    }
  }
  std::ranges::stable_partition(answer.copies,
                                [](const LocalCopy& copy) { return copy.objection.empty(); });
  rank_listings(std::move(listings), answer);
  std::ranges::copy(search.notes(), std::back_inserter(answer.notes));
  return answer;
}

}  // namespace underpin
