#include "audit/corrections.h"

#include <set>

#include "base/escape.h"
#include "base/pattern.h"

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

/// Adds `command` on a new line after the set() that has the pin's address. The place is not exact
/// unless that is a plain set() on a line of its own, of a variable that the pin's command reads.
Edit line_after_address(const Pin& pin, const std::string& command) {
  static const Pattern plain_set(
      R"re(^(?P<indent>[ \t]*)(?i:set) ?\((?P<name>\w+)\s+"?[^\s"]+"?\)[ \t]*(?:#.*?)?(?P<end>\r?\n)$)re");
  const CmakeCommand* user = command_at(pin.bootstrap_clause);
  if (user == nullptr || pin.url.place.file != pin.bootstrap_clause.file ||
      !can_edit(pin.url.place)) {
    return {};
  }
  const std::string_view text = pin.url.place.file->text;
  const std::size_t start = text.rfind('\n', pin.url.place.offset()) + 1;
  const std::string_view line = text.substr(start, text.find('\n', start) + 1 - start);
  auto groups = plain_set.match(line);
  const auto is_its_url = [&](const CmakeArgument& keyword, const CmakeArgument& value) {
    return keyword.is("URL") && sole_reference(value.text) == (*groups)["name"];
  };
  if (!groups || std::ranges::adjacent_find(user->arguments, is_its_url) == user->arguments.end()) {
    return {};
  }
  return {{pin.url.place.file, pin.url.place.line, line.substr(line.size())},
          (*groups)["indent"] + command + (*groups)["end"]};
}

/// `pins` share one bootstrap clause.
void move_bootstrap_to_variable(const std::vector<Pin*>& pins) {
  static const Pattern whole_clause(R"(^(PRE_CONFIGURE|PATCH|UPDATE)_COMMAND [^$#\n]+$)");
  const Place clause = pins.front()->bootstrap_clause;
  const Edit removal = removal_of(clause);
  const auto loses_step = [&](const Pin* pin) { return contains(pin->edits, removal); };
  const std::string variable = "AUTOGEN_STEP";
  if (std::ranges::all_of(pins, loses_step) || std::ranges::none_of(pins, loses_step) ||
      !whole_clause.found_in(clause.text) || contains_text(clause.file->text, variable)) {
    return;
  }
  // They are all given to each pin that loses the step, since none may be made without the rest.
  std::vector<Edit> edits = {{clause, format("${{{}}}", variable)}};
  for (const Pin* pin : pins) {
    edits.push_back(line_after_address(
        *pin, format("set({} {})", variable, loses_step(pin) ? "\"\"" : clause.text)));
  }
  if (!std::ranges::all_of(edits, can_edit, &Edit::place)) {
    return;
  }
  for (Pin* pin : pins) {
    if (std::erase(pin->edits, removal) > 0) {
      pin->edits.insert(pin->edits.end(), edits.begin(), edits.end());
    }
  }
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

void keep_bootstrap_for_others(Pins& pins) {
  std::map<PlaceKey, std::vector<Pin*>> by_clause;
  for (Pin& pin : pins) {
    if (pin.bootstrap_clause.is_exact()) {
      by_clause[key_of_place(pin.bootstrap_clause)].push_back(&pin);
    }
  }
  for (const auto& [clause, sharing] : by_clause) {
    move_bootstrap_to_variable(sharing);
  }
}

void drop_conflicting_edits(Pins& pins) {
  std::vector<Edit> dropped;
  for (bool has_dropped = true; has_dropped;) {
    std::map<PlaceKey, std::set<std::string>> wanted;
    for (const Pin& pin : pins) {
      for (const Place& place : places_of(pin)) {
        const auto edit = std::ranges::find(pin.edits, place, &Edit::place);
        wanted[key_of_place(place)].emplace(edit == pin.edits.end() ? place.text : edit->text);
      }
    }
    // Pins that move their shared autogen step together are all patched, or none is.
    for (const Pin& pin : pins) {
      for (const Edit& edit : pin.edits) {
        if (contains(dropped, edit) && edit.place == pin.bootstrap_clause) {
          wanted[key_of_place(edit.place)] = {edit.text, std::string(edit.place.text)};
        }
      }
    }
    has_dropped = false;
    for (Pin& pin : pins) {
      if (std::ranges::any_of(pin.edits, [&](const Edit& edit) {
            return wanted[key_of_place(edit.place)].size() > 1;
          })) {
        dropped.insert(dropped.end(), pin.edits.begin(), pin.edits.end());
        pin.edits.clear();
        has_dropped = true;
      }
    }
  }
}

}  // namespace underpin
