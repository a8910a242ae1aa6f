#include "audit/conditions.h"

#include "base/pattern.h"

namespace underpin {
namespace {

constexpr std::size_t longest_condition = 200;

/// What CMake itself defines on Linux.
const std::map<std::string, std::string> linux_variables = {{"UNIX", "1"},
                                                            {"CMAKE_HOST_UNIX", "1"},
                                                            {"CMAKE_SYSTEM_NAME", "Linux"},
                                                            {"CMAKE_HOST_SYSTEM_NAME", "Linux"}};

bool is_connective(const CmakeArgument& argument) {
  return argument.is("AND") || argument.is("OR");
}

std::string spelling_of(Arguments condition) {
  std::string text;
  for (const CmakeArgument& argument : condition) {
    const std::string_view quote = argument.form == CmakeArgument::Form::unquoted ? "" : "\"";
    text.append(&argument == condition.data() ? "" : " ");
    text.append(quote).append(argument.text).append(quote);
  }
  const bool has_brackets = contains_text(text, "(") || contains_text(text, ")");
  return has_brackets ? replace_all(replace_all(text, "( ", "("), " )", ")") : text;
}

/// The index of the last AND or OR outside of brackets, or 0.
std::size_t last_connective(Arguments condition) {
  std::size_t last = 0;
  int depth = 0;
  for (std::size_t i = 0; i < condition.size(); ++i) {
    depth += static_cast<int>(condition[i].is("(")) - static_cast<int>(condition[i].is(")"));
    last = depth == 0 && is_connective(condition[i]) ? i : last;
  }
  return last;
}

/// Takes the brackets and each NOT from around a whole condition. False if that negates it.
bool unwrap(Arguments& condition) {
  bool holds = true;
  while (condition.size() > 1 && condition.size() <= longest_condition &&
         last_connective(condition) == 0) {
    if (condition.front().is("NOT")) {
      holds = !holds;
      condition = condition.subspan(1);
    } else if (condition.front().is("(") && condition.back().is(")")) {
      condition = condition.subspan(1, condition.size() - 2);
    } else {
      break;
    }
  }
  return holds;
}

/// Rewrites `A OR (NOT A AND B)` as `A OR B`.
void shorten_alternatives(std::vector<Guard>& guards) {
  for (std::size_t round = 0; round < guards.size(); ++round) {
    for (const Guard& single : guards) {
      for (Guard& other : guards) {
        if (single.size() == 1 && other.size() > 1) {
          std::erase(other, single.front().opposite());
        }
      }
    }
  }
}

}  // namespace

/// Evaluates a condition as far as its variables are known.
class Conditions::Evaluator {
 public:
  enum class Mode { certainly, by_default };

  Evaluator(const Conditions& conditions, const Variables& variables, Mode mode)
      : conditions_(conditions), variables_(variables), mode_(mode) {}

  Truth evaluate(Arguments condition) {
    rest_ = condition;
    return condition.size() > longest_condition ? Truth::unknown : sequence();
  }

 private:
  /// An unset variable has no text.
  struct Known {
    std::optional<std::string> text;
  };

  bool take(std::string_view keyword) {
    const bool is_next = !rest_.empty() && rest_.front().is(keyword);
    rest_ = rest_.subspan(is_next ? 1 : 0);
    return is_next;
  }

  /// AND and OR bind alike in CMake, from left to right.
  Truth sequence() {
    Truth truth = term();
    while (true) {
      if (take("AND")) {
        truth = std::min(truth, term());
      } else if (take("OR")) {
        truth = std::max(truth, term());
      } else {
        return truth;
      }
    }
  }

  Truth term() {
    if (take("NOT")) {
      return negated(term());
    }
    if (take("(")) {
      const Truth inner = sequence();
      return take(")") ? inner : Truth::unknown;
    }
    const auto end = std::ranges::find_if(
        rest_, [](const CmakeArgument& next) { return is_connective(next) || next.is(")"); });
    const Arguments test(rest_.begin(), end);
    rest_ = {end, rest_.end()};
    if (test.size() == 1) {
      return truth_of_operand(test[0]);
    }
    if (test.size() == 2 && test[0].is("DEFINED")) {
      const std::optional<Known> known = look_up(std::string(test[1].text));
      return known ? truth_of(known->text.has_value()) : Truth::unknown;
    }
    return test.size() == 3 ? compare(test[0], test[1], test[2]) : Truth::unknown;
  }

  Truth truth_of_operand(const CmakeArgument& operand) const {
    constexpr std::array true_words = {"on", "yes", "true", "y"};
    const std::optional<std::string> text = expanded(operand);
    if (!text) {
      return Truth::unknown;
    }
    if (is_cmake_false(*text) || contains(true_words, lower_case(*text)) || parse_number(*text)) {
      return truth_of(!is_cmake_false(*text));
    }
    const std::optional<Known> known = look_up(*text);
    return known ? truth_of(!is_cmake_false(known->text.value_or(""))) : Truth::unknown;
  }

  Truth compare(const CmakeArgument& left, const CmakeArgument& relation,
                const CmakeArgument& right) const {
    const std::optional<std::string> subject = compared_text(left);
    const auto other = relation.is("MATCHES") ? expanded(right) : compared_text(right);
    if (!subject || !other) {
      return Truth::unknown;
    }
    if (relation.is("MATCHES") && !Pattern::mistake_in(*other)) {
      return truth_of(Pattern(*other).found_in(*subject));
    }
    return relation.is("STREQUAL") ? truth_of(subject == other) : Truth::unknown;
  }

  std::optional<std::string> expanded(const CmakeArgument& operand) const {
    if (const auto name = sole_reference(operand.text)) {
      const std::optional<Known> known = look_up(std::string(*name));
      return known ? std::optional(known->text.value_or("")) : std::nullopt;
    }
    const bool is_plain = is_resolved(operand.text) && !contains(operand.text, '\\');
    return is_plain ? std::optional<std::string>(operand.text) : std::nullopt;
  }

  /// An unquoted word stands for the variable of that name, if there is one.
  std::optional<std::string> compared_text(const CmakeArgument& operand) const {
    std::optional<std::string> text = expanded(operand);
    if (!text || operand.form != CmakeArgument::Form::unquoted) {
      return text;
    }
    const std::optional<Known> known = look_up(*text);
    return known ? std::optional(known->text.value_or(*text)) : std::nullopt;
  }

  bool may_be_set_elsewhere(const std::string& name) const {
    const std::string lower = lower_case(name);
    const auto is_its_package = [&](const std::string& one) { return lower.starts_with(one); };
    return name.starts_with("CMAKE_") || name.starts_with("PROJECT_") || name.ends_with("_FOUND") ||
           name == "LINUX" || name == "BUILD_TESTING" || contains(name, '{') ||
           conditions_.set_unseen_.contains(name) ||
           std::ranges::any_of(conditions_.packages_, is_its_package);
  }

  std::optional<Known> look_up(const std::string& name) const {
    const auto variable = variables_.find(name);
    if (mode_ == Mode::certainly && (!variable || !variable->is_argument)) {
      return std::nullopt;
    }
    if (!variable) {
      if (const auto given = linux_variables.find(name); given != linux_variables.end()) {
        return Known{given->second};
      }
      return may_be_set_elsewhere(name) ? std::nullopt : std::optional(Known());
    }
    if (!variable->is_argument && conditions_.set_unseen_.contains(name)) {
      return std::nullopt;
    }
    const auto taken = std::ranges::find_if(variable->choices, [](const Choice& choice) {
      return by_default(choice.guard) == Truth::yes;
    });
    if (taken == variable->choices.end() || !is_resolved(text_of_list(taken->words))) {
      return std::nullopt;
    }
    return taken->words.empty() ? Known() : Known{text_of_list(taken->words)};
  }

  const Conditions& conditions_;
  const Variables& variables_;
  Mode mode_;
  Arguments rest_;
};

Truth Conditions::certain_truth(Arguments condition, const Variables& variables) const {
  return Evaluator(*this, variables, Evaluator::Mode::certainly).evaluate(condition);
}

std::pair<Conditions::Asked*, bool> Conditions::find_question(Arguments& condition,
                                                              const Variables& variables) {
  const bool holds = unwrap(condition);
  std::string text = spelling_of(condition);
  std::string key = text;
  for (const std::string_view name : names_in(condition)) {
    if (const auto variable = variables.find(name)) {
      key.append("\n").append(std::to_string(variable->serial));
    }
  }
  const auto [entry, is_new] = questions_.try_emplace(std::move(key), Asked{{std::move(text)}});
  Asked& asked = entry->second;
  const std::size_t middle =
      is_new && condition.size() <= longest_condition ? last_connective(condition) : 0;
  if (middle > 0) {
    asked.question.is_and = condition[middle].is("AND");
    for (Arguments side : {condition.first(middle), condition.subspan(middle + 1)}) {
      const auto [part, part_holds] = find_question(side, variables);
      asked.question.parts.push_back({&part->question, part_holds});
    }
  }
  return {&asked, holds};
}

Answer Conditions::ask(Arguments condition, const Variables& variables) {
  const auto [asked, holds] = find_question(condition, variables);
  if (!std::exchange(asked->has_default, true)) {
    asked->question.by_default =
        Evaluator(*this, variables, Evaluator::Mode::by_default).evaluate(condition);
  }
  return {&asked->question, holds};
}

Answer Conditions::joined(Guard parts, bool is_and) {
  if (parts.size() == 1) {
    return parts.front();
  }
  Guard opposites;
  std::ranges::transform(parts, std::back_inserter(opposites), &Answer::opposite);
  const Truth truth = is_and ? by_default(parts) : negated(by_default(opposites));
  std::string text = condition_text(parts, is_and ? " AND " : " OR ");
  return {&joined_.emplace_back(Question{std::move(text), truth, std::move(parts), is_and})};
}

Guard Conditions::any_of(std::vector<Guard> guards) {
  constexpr std::size_t most_alternatives = 32;
  constexpr std::size_t longest_text = 2000;
  Guard whole = shared_answers(guards);
  if (guards.size() == 1 || guards.size() > most_alternatives) {
    return whole;
  }
  struct Alternative {
    Guard guard;
  };
  for (Guard& guard : guards) {
    std::erase_if(guard, [&](const Answer& answer) { return contains(whole, answer); });
  }
  shorten_alternatives(guards);
  std::vector<Alternative> alternatives;
  for (Guard& guard : guards) {
    add_guarded(alternatives, {std::move(guard)}, [](const auto&, const auto&) { return true; });
  }
  if (alternatives.size() == 1) {
    return both(whole, alternatives.front().guard).value_or(whole);
  }
  Guard parts;
  for (Alternative& alternative : alternatives) {
    parts.push_back(joined(std::move(alternative.guard), /*is_and=*/true));
  }
  if (const Answer any = joined(std::move(parts), /*is_and=*/false);
      any.question->text.size() <= longest_text) {
    whole.push_back(any);
  }
  return whole;
}

VariableNames names_in(Arguments condition) {
  const auto is_syntax = [](char c) { return c == '$' || c == '{' || c == '}'; };
  VariableNames names;
  names.reserve(condition.size());
  for (const CmakeArgument& argument : condition) {
    for (auto rest = argument.text.begin(); rest != argument.text.end();) {
      const auto start = std::find_if_not(rest, argument.text.end(), is_syntax);
      rest = std::find_if(start, argument.text.end(), is_syntax);
      if (start != rest) {
        names.emplace_back(start, rest);
      }
    }
  }
  return names;
}

}  // namespace underpin
