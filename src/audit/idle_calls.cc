#include "audit/idle_calls.h"

#include "audit/pin_commands.h"

namespace underpin {
namespace {

// A function that takes more than these to judge is run instead.
constexpr std::size_t most_words_for_one = 100'000;
constexpr std::size_t most_words_for_all = 2'000'000;
constexpr int most_handovers = 8;

/// Whether each way through a body to `later` passes `earlier`.
bool always_precedes(const CmakeCommand* earlier, const CmakeCommand* later) {
  int depth = 0;
  for (const CmakeCommand* between = earlier; between < later; ++between) {
    const std::string& name = between->name;
    depth += opens_block(*between) ? 1 : 0;
    depth -= name.starts_with("end") ? 1 : 0;
    if (depth < 0 || (depth == 0 && name.starts_with("else"))) {
      return false;
    }
  }
  return earlier < later;
}

/// A function, and the followed ones that it calls, directly or not.
class CallTree {
 public:
  CallTree(const CmakeFunction& root, const ProjectFiles& files, const ProjectFunctions& functions)
      : root_(root), files_(files), functions_(functions) {}

  bool is_idle() {
    return gather_commands() &&
           std::ranges::all_of(commands_, [&](const Site& site) { return is_idle(site); });
  }

  std::size_t effort() const { return effort_; }

 private:
  struct Site {
    const CmakeFunction* function = nullptr;
    const CmakeCommand* command = nullptr;
  };

  enum class Use { target, included_file };

  bool can_look_at(const CmakeCommand& command) {
    effort_ += weight_of(command.name);
    for (const CmakeArgument& argument : command.arguments) {
      effort_ += weight_of(argument.text);
    }
    return effort_ <= most_words_for_one;
  }

  const CmakeFunction* callee_of(const CmakeCommand& command) const {
    const auto callee = functions_.followed.find(command.name);
    return callee == functions_.followed.end() ? nullptr : &callee->second;
  }

  bool gather_commands() {
    std::set<const CmakeFunction*> seen = {&root_};
    for (std::vector pending = {&root_}; !pending.empty();) {
      const CmakeFunction* function = pending.back();
      pending.pop_back();
      for (const CmakeCommand& command : function->body) {
        if (!can_look_at(command)) {
          return false;
        }
        commands_.push_back({function, &command});
        if (const auto* callee = callee_of(command); callee && seen.insert(callee).second) {
          pending.push_back(callee);
        }
      }
    }
    return true;
  }

  bool is_idle(const Site& site) {
    constexpr std::array telling = {"add_subdirectory", "find_package", "project"};
    const CmakeCommand& command = *site.command;
    const Arguments all = command.arguments;
    if (declares_pin(command) || contains(telling, command.name) ||
        has_argument(command, "PARENT_SCOPE") || (command.name == "return" && !all.empty())) {
      return false;
    }
    const Arguments first = all.first(all.empty() ? 0 : 1);
    if (command.name == "include") {
      return are_harmless(first, site, Use::included_file, 0);
    }
    if (links_targets(command) || adds_target(command)) {
      return are_harmless(adds_target(command) ? first : all, site, Use::target, 0);
    }
    return true;
  }

  bool are_harmless(Arguments arguments, const Site& site, Use use, int handovers) {
    return handovers <= most_handovers &&
           std::ranges::all_of(arguments, [&](const CmakeArgument& argument) {
             const auto name = sole_reference(argument.text);
             return name ? holds_harmless(*name, site, use, handovers + 1)
                         : is_harmless(argument.text, use);
           });
  }

  bool is_harmless(std::string_view text, Use use) const {
    if (contains(text, '\\')) {
      return false;
    }
    if (use == Use::target) {
      return is_resolved(text) && !contains_text(text, "::");
    }
    const std::string ending(text.substr(text.find_last_of("}/") + 1));
    return !contains(text, ';') && !files_.has_one_ending_in(ending) &&
           !files_.has_one_ending_in(ending + ".cmake");
  }

  /// The variable must be a parameter, or have one plain set(). Any other command that names it may
  /// assign it.
  bool holds_harmless(std::string_view variable, const Site& site, Use use, int handovers) {
    std::vector<Site> naming;
    std::vector<Site> calls;
    for (const Site& other : commands_) {
      if (!can_look_at(*other.command)) {
        return false;
      }
      if (std::ranges::count(other.command->arguments, variable, &CmakeArgument::text) > 0) {
        naming.push_back(other);
      }
      if (callee_of(*other.command) == site.function) {
        calls.push_back(other);
      }
    }
    if (!naming.empty()) {
      const auto [function, set] = naming.front();
      return naming.size() == 1 && function == site.function && set->name == "set" &&
             set->arguments.size() == 2 && set->arguments.front().is(variable) &&
             always_precedes(set, site.command) &&
             are_harmless(Arguments(set->arguments).last(1), naming.front(), use, handovers);
    }
    const Arguments parameters = Arguments(site.function->head->arguments).subspan(1);
    if (variable != "ARGN" && std::ranges::count(parameters, variable, &CmakeArgument::text) == 0) {
      return false;
    }
    if (site.function == &root_) {
      return use == Use::target;  // these words are checked at each call
    }
    return std::ranges::all_of(calls, [&](const Site& call) {
      return are_harmless(call.command->arguments, call, use, handovers);
    });
  }

  const CmakeFunction& root_;
  const ProjectFiles& files_;
  const ProjectFunctions& functions_;
  std::vector<Site> commands_;
  std::size_t effort_ = 0;
};

}  // namespace

bool IdleCalls::is_idle(const CmakeFunction& function, const Words& given) {
  if (function.is_macro()) {
    return false;
  }
  const auto [verdict, is_new] = verdicts_.try_emplace(&function);
  if (is_new && effort_ < most_words_for_all) {
    CallTree tree(function, files_, functions_);
    verdict->second = tree.is_idle();
    effort_ += tree.effort();
  }
  return verdict->second && std::ranges::none_of(given, [](const Word& word) {
           return contains_text(word.text, "::");
         });
}

}  // namespace underpin
