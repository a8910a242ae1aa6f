#include "audit/survey.h"

#include "audit/assignments.h"
#include "audit/functions.h"
#include "audit/idle_calls.h"
#include "audit/jumps.h"
#include "audit/pin_commands.h"
#include "audit/pin_lists.h"
#include "audit/variants.h"

namespace underpin {
namespace {

// The work of calls and loops is counted in steps, of which copying a word is one.
constexpr std::size_t steps_of_a_command = 16;
constexpr std::size_t steps_of_comparing_pins = 4;

constexpr std::size_t most_pins = 20'000;
constexpr int most_readings_of_a_file = 8;
constexpr int deepest_block = 200;

/// Real projects take a small part of this, even those that are heavy in macros.
std::size_t steps_allowed_for(const ProjectFiles& files) {
  constexpr std::size_t for_each_byte = 300;
  constexpr std::size_t most = 300'000'000;
  std::size_t steps = 2'000'000;
  for (const ProjectFile& file : files.all()) {
    steps += file.text.size() * for_each_byte;
  }
  return std::min(steps, most);
}

class Walker {
 public:
  Walker(const ProjectFiles& files, Survey& survey)
      : files_(files),
        functions_(find_functions(files)),
        most_repeated_steps_(steps_allowed_for(files)),
        survey_(survey),
        idle_calls_(files, functions_),
        jumps_(variables_, survey.conditions) {
    for (const std::string& name : functions_.assigned_by_others) {
      survey_.conditions.may_be_set_unseen(name);
    }
  }

  void walk() {
    std::vector<const ProjectFile*> order;
    std::ranges::for_each(files_.all(), [&](const ProjectFile& file) { order.push_back(&file); });
    std::ranges::stable_partition(order, is_list_file);
    for (const ProjectFile* file : order) {
      if (!readings_.contains(file) && !file->script.commands.empty()) {
        walk_from(*file);
      }
    }
    for (const auto& [name, function] : functions_.followed) {
      if (!called_.contains(name)) {
        read_uncalled(function);
      }
    }
    for (auto& [place, pins] : pins_) {
      std::ranges::move(pins, std::back_inserter(survey_.pins));
    }
  }

 private:
  struct Context {
    const ProjectFile* file = nullptr;
    fs::path source_folder;
    /// The call in a file that has led into the current function.
    std::optional<Place> caller = {};
  };

  static bool is_list_file(const ProjectFile* file) {
    return file->path.filename() == "CMakeLists.txt";
  }

  void give(const std::string& name, const std::string& text) {
    variables_.set(name, {{{}, {{text, {context_.file, 0}}}}});
  }

  Choices expand(Arguments arguments) const { return variables_.expand(arguments, *context_.file); }

  Truth is_here_by_default() const {
    return std::min(is_reached_ ? Truth::yes : Truth::unknown, by_default(variables_.path()));
  }

  /// The files that are not reached from the top see the variables that it leaves.
  void walk_from(const ProjectFile& file) {
    is_reached_ = readings_.empty() && is_list_file(&file);
    context_ = {&file, is_list_file(&file) ? file.path.parent_path() : files_.top()};
    if (!is_reached_) {
      variables_.enter_scope();
    }
    give("CMAKE_SOURCE_DIR", context_.source_folder);
    give("CMAKE_CURRENT_SOURCE_DIR", context_.source_folder);
    run_file(file, context_.source_folder, Jumps::Target::file);
    if (!is_reached_) {
      variables_.leave_scope();
    }
  }

  void read_uncalled(const CmakeFunction& function) {
    is_reached_ = false;
    is_in_uncalled_function_ = true;
    context_ = {function.file, files_.top()};
    variables_.enter_scope();
    for (const CmakeArgument& parameter : Arguments(function.head->arguments).subspan(1)) {
      variables_.forget(parameter.text);
    }
    if (!declares_pin({lower_case(function.head->arguments.front().text)})) {
      run_to_end(Jumps::Target::scope, function.body);
    }
    variables_.leave_scope();
  }

  void run_file(const ProjectFile& file, const fs::path& source_folder, Jumps::Target target) {
    if (contains(open_files_, &file) || ++readings_[&file] > most_readings_of_a_file) {
      return;
    }
    open_files_.push_back(&file);
    const Context outer = std::exchange(context_, {&file, source_folder});
    give("CMAKE_CURRENT_LIST_DIR", file.path.parent_path());
    run_to_end(target, file.script.commands);
    context_ = outer;
    give("CMAKE_CURRENT_LIST_DIR", outer.file->path.parent_path());
    open_files_.pop_back();
  }

  /// Whether there is time left to run that many commands once more.
  bool can_repeat(std::size_t commands, const CmakeCommand& cause) {
    repeated_steps_ += (commands + 1) * steps_of_a_command;
    if (repeated_steps_ > most_repeated_steps_ && !survey_.gave_up) {
      survey_.gave_up = {context_.file, cause.line};
    }
    return repeated_steps_ <= most_repeated_steps_;
  }

  void spend(std::size_t steps) { repeated_steps_ += open_repeats_ > 0 ? steps : 0; }

  /// Lands the jumps to the end of `body`. False if all branches jump further than that.
  bool run_to_end(Jumps::Target target, CommandSpan body) {
    if (!functions_.may_jump(body)) {
      run(body);
      return true;
    }
    return jumps_.run_to_end(target, [&] { return run(body); });
  }

  /// Like each run_...() below, it tells whether any branch gets past the commands.
  bool run(CommandSpan commands) {
    if (depth_ == deepest_block && !commands.empty()) {
      throw Error(format("{}:{}: blocks, calls and files are nested more than {} deep",
                         context_.file->name, commands.front().line, deepest_block));
    }
    ++depth_;
    bool goes_on = true;
    while (!commands.empty() && goes_on) {
      const CmakeCommand& command = commands.front();
      const std::size_t length = opens_block(command) ? end_of_block(commands) : 1;
      goes_on = starts_with_include_guard(commands) || run_one(commands.first(length));
      spend(variables_.take_effort());
      commands = commands.subspan(length);
    }
    --depth_;
    return goes_on;
  }

  /// `block` is one command, or one that opens a block and its body.
  bool run_one(CommandSpan block) {
    const CmakeCommand& command = block.front();
    const std::string_view name = command.name;
    if (name == "if") {
      return run_if(block);
    }
    if (name == "foreach" || name == "while") {
      return run_loop(command, block.subspan(1));
    }
    if (name == "return" || name == "break" || name == "continue") {
      follow_assignments(command, *context_.file, variables_);
      return !jumps_.take(name);
    }
    if (name == "message") {
      return command.arguments.empty() || !command.arguments.front().is("FATAL_ERROR") ||
             !variables_.is_in_branch();
    }
    if (declares_pin(command)) {
      note_pins(command);
    } else if (const auto function = functions_.followed.find(command.name);
               function != functions_.followed.end() && !contains(open_functions_, name)) {
      return run_call(function->second, command);
    } else if (name != "function" && name != "macro") {
      forget_what_is_overwritten(command);
      if (!command.arguments.empty()) {
        run_built_in(command);
      }
    }
    return true;
  }

  /// For the call of a function that is not followed.
  void forget_what_is_overwritten(const CmakeCommand& command) {
    const auto names = functions_.overwritten_by.find(command.name);
    if (names == functions_.overwritten_by.end() || !can_repeat(names->second.size(), command)) {
      return;
    }
    for (const std::string& name : names->second) {
      if (variables_.find(name)) {
        variables_.forget(name);
      }
    }
  }

  bool run_if(CommandSpan block) {
    const std::size_t open_jumps = jumps_.open();
    std::vector<Variables::Branch> taken;
    Guard earlier_failed;
    VariableNames asked;
    for (const auto& [head, body] : branches_of(block)) {
      const bool asks = head != nullptr && head->name != "else";
      const Truth certain =
          asks ? survey_.conditions.certain_truth(head->arguments, variables_) : Truth::yes;
      if (certain == Truth::no) {
        continue;
      }
      Guard guard = earlier_failed;
      if (certain == Truth::unknown) {
        guard.push_back(survey_.conditions.ask(head->arguments, variables_));
        earlier_failed.push_back(guard.back().opposite());
        std::ranges::move(names_in(head->arguments), std::back_inserter(asked));
      }
      if (guard.size() > deepest_block) {
        throw Error(format("{}:{}: an if() has more than {} branches", context_.file->name,
                           block.front().line, deepest_block));
      }
      variables_.enter_branch(guard);
      const bool goes_on = run(body);
      Variables::Branch branch = variables_.leave_branch();
      if (goes_on) {
        taken.push_back(std::move(branch));
      }
      if (certain == Truth::yes) {
        break;
      }
    }
    // A failure that no option leads to is passed over, so that the rest is still read.
    const bool goes_on = !taken.empty() || (asked.empty() && jumps_.open() == open_jumps);
    jumps_.join(std::move(taken), asked, open_jumps);
    return goes_on;
  }

  bool run_loop(const CmakeCommand& loop, CommandSpan body) {
    const std::optional<Words> items = items_of(loop, *context_.file, variables_);
    const auto run_rounds = [&] {
      const std::string_view name = loop.arguments.empty() ? "" : loop.arguments.front().text;
      if (!items || !can_repeat(body.size(), loop)) {
        variables_.forget(name);
        return run_to_end(Jumps::Target::round, body);
      }
      ++open_repeats_;
      const bool goes_on = std::ranges::all_of(*items, [&](const Word& item) {
        if (!can_repeat(body.size(), loop)) {
          return true;
        }
        variables_.set(name, {{{}, {item}}}, /*is_argument=*/true);
        return run_to_end(Jumps::Target::round, body);
      });
      --open_repeats_;
      return goes_on;
    };
    const bool goes_on = functions_.may_jump(body)
                             ? jumps_.run_to_end(Jumps::Target::loop, run_rounds)
                             : run_rounds();
    // A loop over an unknown list may have no round.
    return goes_on || !items || !is_resolved(text_of_list(*items));
  }

  /// Runs the function once for each list that its arguments can be.
  bool run_call(const CmakeFunction& function, const CmakeCommand& command) {
    called_.insert(command.name);
    open_functions_.push_back(command.name);
    const std::size_t open_jumps = jumps_.open();
    std::vector<Variables::Branch> runs;
    for (const Choice& given : expand(command.arguments)) {
      if (!can_repeat(function.body.size(), command)) {
        break;
      }
      const Context outer = context_;
      context_.caller = outer.caller.value_or(Place{outer.file, command.line});
      context_.file = function.file;
      variables_.enter_branch(given.guard);
      const bool goes_on = can_skip(function, given.words) || run_body(function, given.words);
      if (Variables::Branch branch = variables_.leave_branch(); goes_on) {
        if (function.is_macro()) {
          drop_parameters(function, branch.changes);
        }
        runs.push_back(std::move(branch));
      }
      context_ = outer;
    }
    const bool goes_on = !runs.empty() || jumps_.open() == open_jumps;
    jumps_.join(std::move(runs), {}, open_jumps);
    open_functions_.pop_back();
    return goes_on;
  }

  /// What an idle call may still do has no effect here: a cache variable that is set in a branch
  /// ends with the function, and other code is already known to be read.
  bool can_skip(const CmakeFunction& function, const Words& given) {
    return survey_.reads_other_code && survey_.lacks_own_code && variables_.is_in_branch() &&
           idle_calls_.is_idle(function, given);
  }

  /// A macro has no scope of its own, and its return() is that of its caller.
  bool run_body(const CmakeFunction& function, const Words& given) {
    bool goes_on = true;
    ++open_repeats_;
    if (function.is_macro()) {
      const std::size_t open_jumps = jumps_.open();
      bind_parameters(function, given, variables_);
      goes_on = run(function.body) || jumps_.open() == open_jumps;
    } else {
      variables_.enter_scope();
      bind_parameters(function, given, variables_);
      run_to_end(Jumps::Target::scope, function.body);
      variables_.leave_scope();
    }
    --open_repeats_;
    return goes_on;
  }

  void run_built_in(const CmakeCommand& command) {
    const std::string_view name = command.name;
    const Arguments arguments = command.arguments;
    if (name == "include" || name == "add_subdirectory") {
      for (const Choice& target : expand(arguments.first(1))) {
        enter(text_of_list(target.words), name == "include");
      }
    } else if (name == "project") {
      const std::string project = text_of_list(expand(arguments.first(1)).front().words);
      survey_.projects.insert(lower_case(project));
      give("PROJECT_NAME", project);
      give("PROJECT_SOURCE_DIR", context_.source_folder);
      give(project + "_SOURCE_DIR", context_.source_folder);
    } else if (name == "find_package") {
      note_package(text_of_list(expand(arguments.first(1)).front().words));
    } else if (links_targets(command)) {
      note_targets(arguments, survey_.links);
    } else if (adds_target(command)) {
      note_targets(arguments.first(1), survey_.definitions);
    } else {
      follow_assignments(command, *context_.file, variables_);
    }
  }

  const ProjectFile* file_called(const std::string& written, bool is_include) const {
    const bool is_module = is_include && !written.ends_with(".cmake") && !written.ends_with(".txt");
    const std::string path =
        written + (is_include ? (is_module ? ".cmake" : "") : "/CMakeLists.txt");
    if (!is_resolved(path)) {
      const std::string ending = path.substr(path.rfind('}') + 1);
      return ending.starts_with('/') ? files_.only_one_ending_in(ending) : nullptr;
    }
    const ProjectFile* file = files_.at(context_.source_folder / path);
    return file == nullptr && is_module ? files_.only_one_ending_in('/' + path) : file;
  }

  void enter(const std::string& written, bool is_include) {
    const ProjectFile* file = file_called(written, is_include);
    if (file == nullptr) {
      const bool is_cmakes_own = is_include && written.find_first_of("/.$") == std::string::npos &&
                                 !written.starts_with("Find");
      survey_.reads_other_code = survey_.reads_other_code || !is_cmakes_own;
      survey_.lacks_own_code =
          survey_.lacks_own_code || (!is_cmakes_own && !written.starts_with("Find"));
    } else if (is_include) {
      run_file(*file, context_.source_folder, Jumps::Target::file);
    } else {
      variables_.enter_scope();
      give("CMAKE_CURRENT_SOURCE_DIR", file->path.parent_path());
      run_file(*file, file->path.parent_path(), Jumps::Target::scope);
      variables_.leave_scope();
    }
  }

  void note_package(const std::string& name) {
    survey_.packages.insert(lower_case(name));
    survey_.conditions.may_be_set_by_package(name);
    variables_.forget(name + "_FOUND");
    survey_.reads_other_code = survey_.reads_other_code || name != "Threads";
  }

  void note_target(const std::string& target, std::size_t line, const Guard& guard,
                   std::vector<TargetMention>& mentions) const {
    const auto whole = both(variables_.path(), guard);
    if (whole && !is_in_uncalled_function_) {
      mentions.push_back({target,
                          {context_.file, line},
                          *whole,
                          std::min(is_here_by_default(), by_default(guard)),
                          is_reached_});
    }
  }

  void note_targets(Arguments arguments, std::vector<TargetMention>& mentions) const {
    for (const CmakeArgument& argument : arguments) {
      for (const Choice& choice : expand({&argument, 1})) {
        for (const Word& word : choice.words) {
          if (contains_text(word.text, "::")) {
            note_target(word.text, argument.line, choice.guard, mentions);
          }
        }
      }
    }
  }

  void note_pins(const CmakeCommand& command) {
    if (is_add_pkg(command.name)) {
      for (const std::string& target :
           targets_of_add_pkg(expand(command.arguments).front().words)) {
        note_target(target, command.line, {}, survey_.definitions);
      }
    }
    for (Pin& pin : read_pins(command, *context_.file, variables_)) {
      if (is_in_uncalled_function_ && !(is_resolved(pin.url.text) && is_resolved(pin.name))) {
        continue;
      }
      if (command.name != "file" && command.name != "externalproject_add") {
        survey_.packages.insert(lower_case(pin.name));
        survey_.reads_other_code = survey_.reads_other_code || !is_add_pkg(command.name);
      }
      if (++pin_count_ > most_pins) {
        throw Error(format("the project has more than the limit of {} pins", most_pins));
      }
      pin.declared = context_.caller.value_or(pin.declared);
      pin.guard = both(variables_.path(), pin.guard).value_or(pin.guard);
      Pins& of_command = pins_[{pin.declared.file->name, pin.declared.line}];
      spend(of_command.size() * steps_of_comparing_pins);
      const auto earlier = std::ranges::find_if(
          of_command, [&](const Pin& one) { return is_same_origin(one, pin); });
      pin.order = earlier == of_command.end() ? pin_count_ : earlier->order;
      add_guarded(of_command, std::move(pin), is_same_origin);
    }
  }

  const ProjectFiles& files_;
  const ProjectFunctions functions_;
  const std::size_t most_repeated_steps_;
  Survey& survey_;

  IdleCalls idle_calls_;
  Variables variables_;
  Jumps jumps_;
  Context context_;
  bool is_reached_ = false;
  bool is_in_uncalled_function_ = false;
  std::vector<const ProjectFile*> open_files_;
  Strings open_functions_;
  int depth_ = 0;

  std::map<const ProjectFile*, int> readings_;
  std::set<std::string> called_;
  int open_repeats_ = 0;
  std::size_t repeated_steps_ = 0;
  std::size_t pin_count_ = 0;
  std::map<std::pair<std::string, std::size_t>, Pins> pins_;
};

}  // namespace

Survey survey_project(const ProjectFiles& files) {
  Survey survey;
  Walker(files, survey).walk();
  if (survey.projects.empty() || is_file(files.top().parent_path() / "CMakeLists.txt")) {
    survey.reads_other_code = survey.lacks_own_code = true;
  }
  std::set<std::string> listed;
  Pins from_lists;
  for (const ProjectFile& file : files.all()) {
    if (file.path.filename() == "deps.txt") {
      for (Pin& pin : read_deps_list(file)) {
        listed.insert(format("${{DEP_URL_{}}}", pin.name));
        from_lists.push_back(std::move(pin));
      }
    } else if (file.path.filename() == ".gitmodules") {
      std::ranges::move(read_gitmodules(file), std::back_inserter(from_lists));
    }
  }
  // ONNX Runtime's commands only refer to the lines of its list.
  std::erase_if(survey.pins, [&](const Pin& pin) { return listed.contains(pin.url.text); });
  std::ranges::move(from_lists, std::back_inserter(survey.pins));
  return survey;
}

}  // namespace underpin
