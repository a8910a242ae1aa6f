#pragma once

#include <set>

#include "audit/variables.h"

namespace underpin {

/// Reads the conditions of if() commands. It owns the Questions that guards point to.
class Conditions {
 public:
  /// What the arguments of the enclosing functions, or constants, decide.
  Truth certain_truth(Arguments condition, const Variables& variables) const;

  /// The answer under which `condition` holds.
  Answer ask(Arguments condition, const Variables& variables);

  /// A guard that holds where one of `guards` does. If that is too long to spell, it holds
  /// elsewhere too.
  Guard any_of(std::vector<Guard> guards);

  /// Unless it is seen to be set, a variable counts as false by default. These do not.
  void may_be_set_unseen(std::string name) { set_unseen_.insert(std::move(name)); }
  void may_be_set_by_package(std::string_view package) { packages_.insert(lower_case(package)); }

 private:
  class Evaluator;

  struct Asked {
    Question question;
    bool has_default = false;  ///< a part of a condition needs none
  };

  /// The question in `condition`, and whether the condition affirms it.
  std::pair<Asked*, bool> find_question(Arguments& condition, const Variables& variables);
  Answer joined(Guard parts, bool is_and);

  std::unordered_map<std::string, Asked> questions_;
  std::deque<Question> joined_;
  std::set<std::string> set_unseen_;
  std::set<std::string> packages_;
};

/// The variables that a condition may be asking about.
VariableNames names_in(Arguments condition);

}  // namespace underpin
