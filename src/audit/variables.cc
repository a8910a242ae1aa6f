#include "audit/variables.h"

#include <ranges>

namespace underpin {
namespace {

// A value that grows past these, as lists of flags and sources do, counts as unknown.
constexpr std::size_t most_choices = 32;
constexpr std::size_t most_words = 256;
constexpr std::size_t longest_word = 4096;
constexpr std::size_t longest_guard = 64;
constexpr int deepest_reference = 8;

/// Marks an assignment with PARENT_SCOPE until its scope is left.
constexpr char for_parent = '^';

Words unknown_list(std::string_view name) {
  Words list(1);
  list.front().text.append("${").append(name).append("}");
  return list;
}

Choices unknown_value(std::string_view name) {
  Choices value(1);
  value.front().words = unknown_list(name);
  return value;
}

/// The index of the first dollar, backslash or `third` from `start` on, or the size of `text`.
std::size_t end_of_literal(std::string_view text, std::size_t start, char third) {
  const auto is_special = [&](char c) { return c == '$' || c == '\\' || c == third; };
  return static_cast<std::size_t>(std::ranges::find_if(text.substr(start), is_special) -
                                  text.begin());
}

/// Whether it stands for one word, which is its text.
bool is_literal(const CmakeArgument& argument) {
  const std::string_view text = argument.text;
  return argument.form == CmakeArgument::Form::bracket ||
         (!text.empty() && text.size() <= longest_word &&
          end_of_literal(text, 0, ';') == text.size());
}

bool is_too_large(const Choices& choices) {
  return choices.size() > most_choices || std::ranges::any_of(choices, [](const Choice& choice) {
           return choice.words.size() > most_words || choice.guard.size() > longest_guard;
         });
}

std::size_t weight_of_all(const Choices& choices) {
  std::size_t weight = 0;
  for (const Choice& choice : choices) {
    weight += 1 + choice.guard.size();
    for (const Word& word : choice.words) {
      weight += weight_of(word.text);
    }
  }
  return weight;
}

bool is_one_word(const Choice& choice) {
  return choice.words.empty() || (choice.words.size() == 1 && !contains(choice.words[0].text, ' '));
}

/// Adds the values that `variable`, which may be null, has in one branch. Those that are among
/// `forgotten` become unknown.
void add_choices(Choices& merged, const Variable* variable, const Guard& branch,
                 const Choices& forgotten, std::string_view name) {
  static const Choices unset = {{{}, {}, false}};
  const auto alike = [](const Choice& left, const Choice& right) {
    // Lists mostly start alike.
    return left.is_set == right.is_set &&
           std::ranges::equal(std::views::reverse(left.words), std::views::reverse(right.words));
  };
  std::size_t apart = 0;  // the values of one variable have been compared before
  for (const Choice& choice : variable == nullptr ? unset : variable->choices) {
    if (merged.size() > most_choices) {
      return;
    }
    if (auto guard = both(branch, choice.guard)) {
      const auto is_this = [&](const Choice& other) { return alike(choice, other); };
      Choice value = std::ranges::any_of(forgotten, is_this)
                         ? Choice{std::move(*guard), unknown_list(name)}
                         : Choice{std::move(*guard), choice.words, choice.is_set};
      const bool is_new = add_guarded(merged, std::move(value), alike, apart);
      apart = is_new && forgotten.empty() ? apart + 1 : 0;
    }
  }
}

/// Extends each of `left` with each of `right` that can go with it. False if they get too many.
template <typename Extend>
bool combine(Choices& left, const Choices& right, Extend extend) {
  if (right.size() == 1 && right.front().guard.empty()) {
    std::ranges::for_each(left, [&](Choice& one) { extend(one.words, right.front().words); });
    return true;
  }
  Choices combined;
  combined.reserve(std::max(left.size(), right.size()));
  for (const Choice& start : left) {
    for (const Choice& end : right) {
      if (auto guard = both(start.guard, end.guard)) {
        combined.push_back({std::move(*guard), start.words});
        extend(combined.back().words, end.words);
      }
      if (combined.size() > most_choices) {
        return false;
      }
    }
  }
  if (combined.empty()) {
    return false;
  }
  left = std::move(combined);
  return true;
}

void append_words(Words& list, const Words& more) {
  list.insert(list.end(), more.begin(), more.end());
}

/// For values that would multiply too far. A list that goes with just one of them still gets it, as
/// an address gets the hash that is set beside it.
void append_where_certain(Choices& lists, const Choices& values, const Word& otherwise) {
  for (Choice& list : lists) {
    const auto fits = [&](const Choice& value) { return !contradict(list.guard, value.guard); };
    const auto first = std::ranges::find_if(values, fits);
    if (first != values.end() && is_one_word(*first) &&
        std::none_of(first + 1, values.end(), fits)) {
      append_words(list.words, first->words);
    } else {
      list.words.push_back(otherwise);
    }
  }
}

void append_piece(Word& word, std::string_view piece, const Place& place) {
  word.assigned = word.text.ends_with('=') ? place : Place();
  word.text += piece;
  if (word.text.size() > longest_word) {
    word.text = "${a long text}";
  }
}

void append_text(Words& list, const Words& more) {
  if (more.size() == 1) {
    append_piece(list.front(), more.front().text, more.front().place);
  } else {
    append_piece(list.front(), text_of_list(more), {});
  }
}

/// An unquoted argument falls apart at semicolons, and empty elements vanish.
Words list_elements(Words list) {
  const auto is_element = [](const Word& word) {
    return !word.text.empty() && !contains_text(word.text, ";");
  };
  if (std::ranges::all_of(list, is_element)) {
    return list;
  }
  Words elements;
  elements.reserve(list.size());
  for (Word& word : list) {
    if (contains(word.text, ';')) {
      for (const std::string_view element : split(word.text, ";")) {
        elements.push_back({std::string(element), {word.place.file, word.place.line}});
      }
    } else {
      elements.push_back(std::move(word));
    }
  }
  std::erase_if(elements, [](const Word& word) { return word.text.empty(); });
  return elements;
}

/// Takes plain text, or one escape sequence, from the start of `text`.
std::string_view take_literal(std::string_view& text) {
  if (text.starts_with('\\')) {
    const std::size_t length = text.starts_with("\\\r\n") ? 3 : 2;
    const std::string_view escaped = text.substr(1, length - 1);
    text.remove_prefix(escaped.size() + 1);
    return escaped.ends_with('\n') ? "" : escaped;
  }
  const std::string_view plain = text.substr(0, end_of_literal(text, 1, '}'));
  text.remove_prefix(plain.size());
  return plain;
}

}  // namespace

std::string text_of_list(std::span<const Word> list, std::string_view separator) {
  std::string text;
  for (const Word& word : list) {
    text.append(&word == list.data() ? "" : separator).append(word.text);
  }
  return text;
}

std::optional<std::string_view> sole_reference(std::string_view text) {
  if (!text.starts_with("${")) {
    return std::nullopt;
  }
  std::size_t end = 2;
  for (int depth = 1; end < text.size(); ++end) {
    depth += static_cast<int>(text[end] == '{') - static_cast<int>(text[end] == '}');
    if (depth == 0) {
      break;
    }
  }
  return end == text.size() - 1 ? std::optional(text.substr(2, end - 2)) : std::nullopt;
}

Variables::Name Variables::known_name(std::string_view text) const {
  const auto found = names_.find(text);
  return found == names_.end() ? nullptr : &*found;
}

Variables::Name Variables::stored_name(std::string_view text) {
  const Name known = known_name(text);
  return known == nullptr ? &*names_.emplace(text).first : known;
}

std::shared_ptr<const Variable> Variables::look_up(Name name) const {
  for (const Frame& frame : std::views::reverse(frames_)) {
    if (name == nullptr) {
      break;
    }
    if (const auto found = frame.layer.find(name); found != frame.layer.end()) {
      return found->second;
    }
    if (frame.is_scope && name->starts_with(for_parent)) {
      name = known_name(std::string_view(*name).substr(1));
    }
  }
  const auto cached = cache_.find(name);
  return cached == cache_.end() ? nullptr : cached->second;
}

std::shared_ptr<const Variable> Variables::find(std::string_view name) const {
  return look_up(known_name(name));
}

void Variables::assign(Name name, Choices choices, bool is_argument) {
  effort_ += weight_of_all(choices);
  if (is_too_large(choices)) {
    choices = unknown_value(*name);
  }
  frames_.back().layer[name] =
      std::make_shared<Variable>(Variable{std::move(choices), is_argument, ++assignments_});
}

void Variables::set(std::string_view name, Choices choices, bool is_argument) {
  assign(stored_name(name), std::move(choices), is_argument);
}

void Variables::set_in_parent(std::string_view name, Choices choices) {
  set(for_parent + std::string(name), std::move(choices));
}

void Variables::set_in_cache(std::string_view name, Choices choices, bool force) {
  if (force || !find(name)) {
    set(name, std::move(choices));
    if (!is_in_branch()) {
      cache_[stored_name(name)] = find(name);
    }
  }
}

void Variables::forget(std::string_view name) { set(name, unknown_value(name)); }

Choices Variables::value_of(std::string_view name) const {
  Choices possible;
  if (const auto variable = find(name)) {
    possible.reserve(variable->choices.size());
    for (const Choice& choice : variable->choices) {
      if (!contradict(path_, choice.guard)) {
        possible.push_back({choice.guard, choice.is_set ? choice.words : unknown_list(name)});
      }
    }
  }
  effort_ += weight_of_all(possible);
  return possible.empty() ? unknown_value(name) : std::move(possible);
}

/// `text` starts after the "${". The name may be made of other variables.
Choices Variables::take_reference(std::string_view& text, int depth) const {
  if (const std::string_view name = text.substr(0, end_of_literal(text, 0, '}'));
      text.substr(name.size()).starts_with('}') && name.size() <= longest_word) {
    text.remove_prefix(name.size() + 1);
    effort_ += 1 + weight_of(name);
    return value_of(name);
  }
  const Choices names = substitute(text, /*is_name=*/true, depth + 1);
  if (names.size() == 1 && names.front().guard.empty()) {
    return value_of(names.front().words.front().text);
  }
  Choices values;
  for (const Choice& name : names) {
    for (Choice& value : value_of(name.words.front().text)) {
      if (auto guard = both(name.guard, value.guard)) {
        values.push_back({std::move(*guard), std::move(value.words)});
      }
    }
  }
  if (values.empty() || values.size() > most_choices) {
    return unknown_value(names.front().words.front().text);
  }
  return values;
}

/// Reads to the end of `text`, or past the brace that ends a name. Each result is one word.
Choices Variables::substitute(std::string_view& text, bool is_name, int depth) const {
  Choices results(1);
  results.front().words.resize(1);
  while (!text.empty() && !(is_name && text.starts_with('}'))) {
    if (!text.starts_with("${") || depth == deepest_reference) {
      const std::string_view literal = take_literal(text);
      std::ranges::for_each(results, [&](Choice& one) { append_piece(one.words[0], literal, {}); });
      continue;
    }
    text.remove_prefix(2);
    const std::string_view name = text;
    if (!combine(results, take_reference(text, depth), append_text)) {
      combine(results, unknown_value(name.substr(0, name.size() - text.size() - 1)), append_text);
    }
  }
  text.remove_prefix(text.empty() ? 0 : 1);
  effort_ += weight_of_all(results);
  return results;
}

/// `argument` is not literal.
Choices Variables::expand(const CmakeArgument& argument, const ProjectFile& file) const {
  const Place place{&file, argument.line, argument.text};
  std::string_view text = argument.text;
  const bool is_reference = sole_reference(text).has_value();
  text.remove_prefix(is_reference ? 2 : 0);
  Choices choices = is_reference ? take_reference(text, 0) : substitute(text, /*is_name=*/false, 0);
  for (Choice& choice : choices) {
    if (argument.form == CmakeArgument::Form::quoted && choice.words.size() != 1) {
      choice.words = {{text_of_list(choice.words).substr(0, longest_word)}};
    }
    for (Word& word : choice.words) {
      word.place = word.place.file == nullptr ? place : word.place;
    }
    if (argument.form == CmakeArgument::Form::unquoted) {
      choice.words = list_elements(std::move(choice.words));
    }
  }
  return choices;
}

Choices Variables::expand(Arguments arguments, const ProjectFile& file) const {
  Choices lists(1);
  for (const CmakeArgument& argument : arguments) {
    if (lists.front().words.size() > most_words) {
      combine(lists, {{{}, {{"${a long list}", {&file, argument.line}}}}}, append_words);
      break;
    }
    if (is_literal(argument)) {
      for (Choice& list : lists) {
        list.words.push_back({std::string(argument.text), {&file, argument.line, argument.text}});
      }
    } else if (Choices values = expand(argument, file);
               &argument == arguments.data() && values.size() <= most_choices) {
      lists = std::move(values);
    } else if (!combine(lists, values, append_words)) {
      append_where_certain(lists, values, {std::string(argument.text), {&file, argument.line}});
    }
  }
  effort_ += weight_of_all(lists);
  return lists;
}

void Variables::enter_scope() { frames_.emplace_back(); }

void Variables::leave_scope() {
  const Layer left = std::move(frames_.back().layer);
  frames_.pop_back();
  for (const auto& [name, variable] : left) {
    if (name->starts_with(for_parent)) {
      frames_.back().layer[stored_name(std::string_view(*name).substr(1))] = variable;
    }
  }
}

void Variables::enter_branch(const Guard& guard) {
  frames_.push_back({{}, false, path_.size(), !guard.empty()});
  path_.insert(path_.end(), guard.begin(), guard.end());
}

Variables::Branch Variables::leave_branch() {
  const auto own = path_.begin() + static_cast<std::ptrdiff_t>(frames_.back().outer_path_length);
  Branch branch{{own, path_.end()}, std::move(frames_.back().layer)};
  path_.erase(own, path_.end());
  frames_.pop_back();
  return branch;
}

void Variables::Branch::drop_local_changes() {
  std::erase_if(changes, [](const auto& change) { return !change.first->starts_with(for_parent); });
}

void Variables::narrow_path(const Guard& guard) {
  std::ranges::for_each(guard, [&](const Answer& answer) { append_once(path_, answer); });
}

bool Variables::is_in_branch() const { return std::ranges::any_of(frames_, &Frame::has_guard); }

Variables::Branch Variables::branch_since(std::size_t depth) const {
  const auto own = path_.begin() + static_cast<std::ptrdiff_t>(frames_[depth].outer_path_length);
  Branch branch{{own, path_.end()}, {}};
  for (const Frame& frame : std::views::reverse(std::span(frames_).subspan(depth))) {
    branch.changes.insert(frame.layer.begin(), frame.layer.end());
    effort_ += frame.layer.size();
  }
  effort_ += branch.guard.size();
  return branch;
}

void Variables::merge(const std::vector<Branch>& branches, const VariableNames& asked) {
  if (branches.size() == 1 && branches.front().guard.empty()) {
    for (const auto& [name, variable] : branches.front().changes) {
      frames_.back().layer[name] = variable;
    }
    effort_ += branches.front().changes.size();
    return;
  }
  std::vector<Name> names;
  for (const Branch& branch : branches) {
    std::ranges::for_each(branch.changes,
                          [&](const auto& change) { names.push_back(change.first); });
  }
  std::ranges::sort(names);  // in any order, since no variable is merged from another
  names.erase(std::unique(names.begin(), names.end()), names.end());
  for (const Name name : names) {
    const auto before = look_up(name);
    const auto sets_it = [&](const Branch& branch) { return branch.changes.contains(name); };
    // In `if(NOT NAME) set(NAME default)` the other branch has the user's value, not the project's.
    if (!before && contains(asked, *name) && std::ranges::count_if(branches, sets_it) == 1) {
      assign(name, std::ranges::find_if(branches, sets_it)->changes.at(name)->choices);
      continue;
    }
    const auto value_in = [&](const Branch& branch) -> const auto& {
      const auto change = branch.changes.find(name);
      return change == branch.changes.end() ? before : change->second;
    };
    // It was set before the branches parted.
    const auto& first = value_in(branches.front());
    const auto has_first = [&](const Branch& branch) { return value_in(branch) == first; };
    if (branches.size() > 1 && std::ranges::all_of(branches, has_first)) {
      frames_.back().layer[name] = first;
      continue;
    }
    const auto merged_without = [&](const Choices& forgotten) {
      Choices merged;
      merged.reserve(branches.size() * (before ? before->choices.size() : 1));
      for (const Branch& branch : branches) {
        add_choices(merged, value_in(branch).get(), branch.guard, forgotten, *name);
      }
      return merged;
    };
    Choices merged = merged_without({});
    // The old values of a variable that each package reuses must not crowd out the new ones.
    if (merged.size() > most_choices && before && std::ranges::all_of(merged, is_one_word)) {
      merged = merged_without(before->choices);
    }
    assign(name, std::move(merged));
  }
}

}  // namespace underpin
