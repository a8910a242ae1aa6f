#include "audit/corrections.h"

#include <set>

#include "base/escape.h"

namespace underpin {
namespace {

using PlaceKey = std::pair<const char*, std::size_t>;

PlaceKey key_of_place(const Place& place) { return {place.text.data(), place.text.size()}; }

/// `git apply` refuses a symlink, and a patch cannot name every file.
bool can_edit(const Place& place) {
  return place.is_exact() && !fs::is_symlink(place.file->path) &&
         printable(place.file->name) == place.file->name &&
         place.file->name.find_first_of("\"\\") == std::string::npos;
}

/// Keeps the variables of the written address where only its start changes.
Edit url_edit(const Word& url, std::string_view better) {
  std::string_view before = url.text;
  std::string_view after = better;
  while (!before.empty() && !after.empty() && before.back() == after.back()) {
    before.remove_suffix(1);
    after.remove_suffix(1);
  }
  if (url.place.text.starts_with(before)) {
    return {url.place, format("{}{}", after, url.place.text.substr(before.size()))};
  }
  return {url.place, std::string(better)};
}

/// With its whole line, if it has that to itself.
Edit removal_of(Place clause) {
  const std::string_view file = clause.file->text;
  const std::size_t start = clause.offset();
  const std::size_t end = start + clause.text.size();
  const std::size_t first = file.find_last_not_of(" \t", start - 1) + 1;
  const std::size_t next = file.find_first_not_of(" \t\r", end);
  const bool is_alone = file[first - 1] == '\n' && file[next] == '\n';
  clause.text = file.substr(first, (is_alone ? next + 1 : end) - first);
  return {clause, ""};
}

std::vector<Edit> hash_edits(const Pin& pin, const BetterPin& better) {
  if (better.algorithm == pin.algorithm) {
    return {{pin.hash.place, better.hash}};
  }
  if (pin.hash_keyword.empty() || !pin.hash_clause.is_exact()) {
    return {Edit()};
  }
  const std::string start = format("{} {}=", pin.hash_keyword, better.algorithm);
  const std::string_view clause = pin.hash_clause.text;
  const std::size_t reference = clause.find("${");
  if (reference == std::string_view::npos) {
    return {{pin.hash_clause, (clause.empty() ? " " : "") + start + better.hash}};
  }
  // The digits stay in their variable, which may have other ones in other branches.
  const std::string_view variable = clause.substr(reference, clause.rfind('}') + 1 - reference);
  const bool holds_digits_alone =
      lower_case(pin.hash.place.text) == pin.hash.text && pin.hash.place.text.data()[-1] != '=';
  if (!holds_digits_alone || !sole_reference(variable)) {
    return {Edit()};
  }
  return {{pin.hash_clause, start + std::string(variable)}, {pin.hash.place, better.hash}};
}

std::vector<Place> places_of(const Pin& pin) {
  std::vector<Place> places = {pin.url.place, pin.hash.place, pin.hash_clause};
  if (pin.bootstrap_clause.is_exact()) {
    places.push_back(removal_of(pin.bootstrap_clause).place);
  }
  std::erase_if(places, std::not_fn(&Place::is_exact));
  return places;
}

}  // namespace

bool correct_pin(Pin& pin, const BetterPin& better) {
  std::vector<Edit> edits;
  if (!better.hash.empty()) {
    edits = hash_edits(pin, better);
  }
  if (!better.url.empty()) {
    edits.push_back(url_edit(pin.url, better.url));
  }
  if (better.needs_no_bootstrap && !pin.bootstrap.empty()) {
    // The step cannot stay: Open MPI's autogen.pl refuses to run in a release archive.
    edits.push_back(pin.bootstrap_clause.is_exact() ? removal_of(pin.bootstrap_clause) : Edit());
  }
  if (edits.empty() || !std::ranges::all_of(edits, can_edit, &Edit::place) ||
      better.url.find_first_of(" \t\r\n\"\\;$#()") != std::string::npos) {
    return false;
  }
  pin.edits = std::move(edits);
  return true;
}

void drop_conflicting_edits(Pins& pins) {
  for (bool has_dropped = true; has_dropped;) {
    std::map<PlaceKey, std::set<std::string>> wanted;
    for (const Pin& pin : pins) {
      for (const Place& place : places_of(pin)) {
        const auto edit = std::ranges::find(pin.edits, place, &Edit::place);
        wanted[key_of_place(place)].emplace(edit == pin.edits.end() ? place.text : edit->text);
      }
    }
    has_dropped = false;
    for (Pin& pin : pins) {
      if (std::ranges::any_of(pin.edits, [&](const Edit& edit) {
            return wanted[key_of_place(edit.place)].size() > 1;
          })) {
        pin.edits.clear();
        has_dropped = true;
      }
    }
  }
}

}  // namespace underpin
