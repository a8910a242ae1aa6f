#include "cli/parser.h"

#include <CLI/CLI.hpp>

#include "base/escape.h"
#include "base/pattern.h"
#include "cli/shell_help.h"
#include "report/console.h"
#include "system/terminal.h"

namespace underpin {
namespace {

void add_option(CLI::App& parser, const Option& option) {
  std::visit(
      [&]<typename Value>(Value* value) {
        if constexpr (std::is_same_v<Value, bool>) {
          parser.add_flag(option.names, *value, option.help);
        } else {
          CLI::Option* added = parser.add_option(option.names, *value, option.help);
          added->type_name(option.value_name);
          if (option.names.starts_with('-')) {
            added->allow_extra_args(false);
          }
        }
      },
      option.value);
}

std::string examples_text(const Strings& examples) {
  return format("{}:\n  {}", examples.size() == 1 ? "Example" : "Examples", join(examples, "\n  "));
}

/// Shows the `-- COMMAND...` that CLI11 does not know of.
class WrappingFormatter : public CLI::Formatter {
 public:
  std::string make_usage(const CLI::App* /*parser*/, std::string name) const override {
    return format("Usage: {} [OPTIONS] -- COMMAND...\n", name);
  }
};

std::string overview(const Commands& commands) {
  static const std::map<std::string, std::string_view> title_above = {
      {"fix", "Most people need only these three"},
      {"keep", "After a repair"},
      {"run", "Look closer"},
      {"audit", "Pinned source dependencies"},
      {"snapshot", "Several machines"}};
  std::string text =
      "underpin finds out why a build or a program fails, repairs it without root, and runs it\n"
      "again to prove the repair.\n\nUsage: underpin COMMAND [OPTIONS]\n";
  for (const auto& command : commands) {
    const Usage usage = command->usage();
    if (const auto title = title_above.find(usage.name); title != title_above.end()) {
      text += format("\n{}:\n", title->second);
    }
    text += format("  {:<10}{}\n", usage.name, usage.summary);
  }
  return text + "\nOptions:\n  -h,--help  Print this help; after a command, its own\n" +
         "  --version  Print the version\n" +
         "  --man-page, --bash-completion, --zsh-completion  Print that file\n\n" +
         examples_text({"underpin fix -- pip install mpi4py", "underpin why --import torch",
                        "underpin explain build.log"}) +
         '\n';
}

bool takes_value(const Usage& usage, const std::string& word) {
  return std::ranges::any_of(usage.options, [&](const Option& option) {
    return !std::holds_alternative<bool*>(option.value) && contains(split(option.names, ","), word);
  });
}

bool is_assignment(const std::string& word) {
  static const Pattern assignment(R"(^[A-Za-z_]\w*=\S*$)");
  return contains(word, '=') && assignment.found_in(word);
}

/// What the user may have meant by words that the command does not take.
std::string hint_for_extra_words(const std::string& command, Strings words) {
  std::erase_if(words, [](const std::string& word) { return word == "--" || word == "--json"; });
  if (words.empty() || words.front().starts_with('-')) {
    return "";
  }
  if (command == "why" || command == "explain") {
    return format("; to run a command and explain its failure, use `underpin run -- {}`",
                  shell_join(words));
  }
  if (command == "doctor") {
    return format(
        "; to check a project's prerequisites, use `underpin doctor --for {0}`, and for a Python "
        "package `underpin why --import {0}`",
        shell_quote(words.front()));
  }
  return command == "env" ? "; to run a command with the repairs, use `underpin exec -- COMMAND`"
                          : "";
}

/// False once help has been printed.
bool parse_command(const Usage& usage, Strings arguments, Context& context) {
  CLI::App parser(usage.summary, "underpin " + usage.name);
  parser.footer(examples_text(usage.examples));
  for (const Option& option : usage.options) {
    add_option(parser, option);
  }
  parser.add_flag("--json", context.json, "Put one JSON object on standard output");

  // A wrapped command starts after `--`, or else at the first word that is no option. CLI11 never
  // sees it, because it would rewrite some of the words.
  if (usage.wrapped_command != nullptr) {
    parser.formatter(std::make_shared<WrappingFormatter>());
    auto start = arguments.begin();
    while (start != arguments.end() && *start != "--" && start->starts_with('-')) {
      start += takes_value(usage, *start) && start + 1 != arguments.end() ? 2 : 1;
    }
    const bool has_separator = start != arguments.end() && *start == "--";
    usage.wrapped_command->assign(has_separator ? start + 1 : start, arguments.end());
    arguments.erase(start, arguments.end());
  }

  context.json = contains(arguments, "--json");  // bad usage is answered in JSON too
  const auto bad_usage = [&](std::string_view problem) {
    return Error(format("{}; see `underpin {} --help`", problem, usage.name));
  };
  const Strings given = arguments;
  try {
    std::ranges::reverse(arguments);
    parser.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    print_data(parser.help());
    return false;
  } catch (const CLI::ExtrasError& failure) {
    throw bad_usage(failure.what() + hint_for_extra_words(usage.name, given));
  } catch (const CLI::ParseError& failure) {
    throw bad_usage(failure.what());
  }
  const bool has_command = usage.wrapped_command != nullptr && !usage.wrapped_command->empty();
  if (usage.wrapped_command != nullptr && usage.needs_command && !has_command) {
    throw bad_usage("no command to run follows `--`");
  }
  if (has_command && is_assignment(usage.wrapped_command->front())) {
    throw Error(
        format("no shell reads the command, so set its variables first: underpin {} -- env {}",
               usage.name, shell_join(*usage.wrapped_command)));
  }
  return true;
}

}  // namespace

Command* parse_arguments(const Commands& commands, const Strings& arguments, Context& context) {
  if (arguments.empty()) {
    write_to(Stream::error, overview(commands) + '\n');
    throw Error("no command is given");
  }
  const std::string& name = arguments.front();
  if (name == "help" && arguments.size() > 1 && !arguments[1].starts_with('-')) {
    return parse_arguments(commands, {arguments[1], "--help"}, context);
  }
  if (name == "--help" || name == "-h" || name == "help") {
    print_data(overview(commands));
    return nullptr;
  }
  if (name == "--version") {
    print_data("underpin " UNDERPIN_VERSION "\n");
    return nullptr;
  }
  for (const auto& [option, make] :
       {std::pair("--man-page", &man_page), std::pair("--bash-completion", &bash_completion),
        std::pair("--zsh-completion", &zsh_completion)}) {
    if (name == option) {
      print_data(make(commands));
      return nullptr;
    }
  }
  std::string hint =
      name == "--json" ? "write it after the command's name" : "see `underpin --help`";
  for (const auto& command : commands) {
    const Usage usage = command->usage();
    if (usage.name == name) {
      const Strings rest(arguments.begin() + 1, arguments.end());
      return parse_command(usage, rest, context) ? command.get() : nullptr;
    }
    if (edit_distance(usage.name, name) == 1) {
      hint = format("did you mean `{}`?", usage.name);
    }
  }
  throw Error(format("`{}` is not a command; {}", name, hint));
}

}  // namespace underpin
