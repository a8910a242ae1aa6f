#include "cmake/project.h"

#include "base/pattern.h"
#include "cmake/syntax.h"
#include "system/mapped_file.h"
#include "system/tree_search.h"

namespace underpin {
namespace {

constexpr std::size_t most_source_entries = 200'000;
constexpr std::size_t deepest_nesting = 64;
constexpr std::size_t most_branches_named = 4;

std::string text_of(const fs::path& file) {
  int unreadable = 0;
  return std::string(MappedFile(file, unreadable).bytes().substr(0, largest_cmake_file));
}

/// The conditions of the branches of one if() so far. That of an else() is empty.
using Branches = Strings;

std::string condition_of(const CmakeCommand& command) {
  std::string text;
  for (const CmakeArgument& argument : command.arguments) {
    text.append(text.empty() || text.ends_with('(') || argument.is(")") ? "" : " ")
        .append(argument.text);
  }
  return text;
}

void follow_condition(const CmakeCommand& command, std::vector<Branches>& open) {
  if (command.name == "if") {
    open.push_back({condition_of(command)});
  } else if (open.empty()) {
    return;
  } else if (command.name == "elseif" || command.name == "else") {
    open.back().push_back(command.name == "else" ? "" : condition_of(command));
    if (open.back().size() > most_branches_named) {
      open.back().erase(open.back().begin());
    }
  } else if (command.name == "endif") {
    open.pop_back();
  }
}

/// A branch is taken if its own condition holds, and none of those before it.
Strings conditions_in(const std::vector<Branches>& open) {
  Strings conditions;
  for (const Branches& branches : open) {
    std::for_each(branches.begin(), branches.end() - 1, [&](const std::string& failed) {
      conditions.push_back(format("NOT ({})", failed));
    });
    if (!branches.back().empty()) {
      conditions.push_back(branches.back());
    }
  }
  return conditions;
}

bool is_search(const CmakeCall& call) {
  constexpr std::array names = {"find_path", "find_file", "find_library", "find_program"};
  return contains(names, call.name);
}

bool is_of_interest(const CmakeCall& call) {
  constexpr std::array names = {"add_library", "add_executable",   "add_custom_target",
                                "include",     "add_subdirectory", "option"};
  return !call.arguments.empty() && (contains(names, call.name) || is_search(call));
}

/// Whether a path that may start with a ${VARIABLE} can mean `file`.
bool may_name(const CmakeCall& call, const fs::path& file) {
  const std::string& written = call.arguments.front();
  const bool is_include = call.name == "include";
  const fs::path wanted = is_include ? file : file.parent_path();
  if (const std::size_t variable_end = written.rfind('}'); variable_end != std::string::npos) {
    return variable_end + 1 < written.size() &&
           wanted.native().ends_with(written.substr(variable_end + 1));
  }
  return (call.file.parent_path() / written).lexically_normal() == wanted ||
         (is_include && (wanted.native().ends_with('/' + written) ||
                         wanted.native().ends_with('/' + written + ".cmake")));
}

bool is_source_folder(const fs::path& folder) {
  return !folder.filename().native().starts_with('.') && !is_file(folder / "CMakeCache.txt");
}

}  // namespace

CmakeCache read_cmake_cache(const fs::path& build_folder) {
  static const Pattern entry(R"(^(?P<name>[\w.+-]+):[A-Z]+=(?P<value>.*))");
  CmakeCache cache;
  const std::string text = text_of(build_folder / "CMakeCache.txt");
  for (const std::string_view line : split(text, "\r\n")) {
    if (auto groups = entry.match(line)) {
      cache[(*groups)["name"]] = (*groups)["value"];
    }
  }
  return cache;
}

std::vector<CmakeCall> parse_cmake(std::string_view text, const fs::path& file) {
  std::vector<CmakeCall> calls;
  std::vector<Branches> open;
  for (const CmakeCommand& command : read_cmake_script(text).commands) {
    CmakeCall call{file, command.line, command.name, {}, {}};
    for (const CmakeArgument& argument : command.arguments) {
      if (!argument.is("(") && !argument.is(")")) {
        call.arguments.emplace_back(argument.text);
      }
    }
    follow_condition(command, open);
    if (open.size() > deepest_nesting) {
      break;
    }
    if (is_of_interest(call)) {
      call.conditions = conditions_in(open);
      calls.push_back(std::move(call));
    }
  }
  return calls;
}

Needs sought_by(const CmakeCall& call) {
  static const Pattern plain_name(R"(^\w[\w/.+-]*$)");
  static const Pattern keyword(
      R"(^(?:HINTS|PATHS|PATH_SUFFIXES|DOC|REQUIRED|ENV|NO_\w+|\w+_PER_DIR)$)");
  static const Pattern library_file(R"(^lib([\w+-]+)\.(?:so|a)$)");
  const Strings& words = call.arguments;
  const auto names = std::ranges::find(words, "NAMES");
  const auto first = names == words.end() ? words.begin() + 1 : names + 1;
  Needs needs;
  for (auto word = first; word != words.end() && !keyword.found_in(*word); ++word) {
    if (!plain_name.found_in(*word) || (names == words.end() && word != first)) {
      continue;
    }
    if (call.name == "find_library") {
      const Strings stems = library_file.find_all(*word);
      needs.push_back({Need::Kind::link_library, stems.empty() ? *word : stems.front()});
    } else {
      needs.push_back(
          {call.name == "find_program" ? Need::Kind::program : Need::Kind::header, *word});
    }
  }
  return needs;
}

bool is_cmake_file(const fs::path& file) {
  const std::string_view path = file.native();
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name == "CMakeLists.txt" || (name.ends_with(".cmake") && name != ".cmake");
}

bool walk_sources(const fs::path& top, const std::function<void(const fs::path& file)>& visit) {
  return walk_files(top, most_source_entries, is_source_folder, visit);
}

TreeContents find_sources(const fs::path& top,
                          const std::function<bool(std::string_view name)>& is_wanted) {
  const auto wants = [&](const fs::path&, std::string_view name) { return is_wanted(name); };
  return search_tree(top, {is_source_folder, wants});
}

CmakeProject::CmakeProject(const fs::path& source_folder) : top_(real_path(source_folder)) {
  const auto describes_build = [](std::string_view name) {
    return is_cmake_file(name) || name.ends_with(".sh") || name == "setup.py" ||
           name == "build.py" || name == "CMakePresets.json";
  };
  const TreeContents sources = find_sources(top_, describes_build);
  is_whole_ = sources.is_complete;
  for (const fs::path& file : sources.files) {
    if (is_cmake_file(file)) {
      std::ranges::move(parse_cmake(text_of(file), file), std::back_inserter(calls_));
    } else {
      scripts_.push_back(file);
    }
  }
}

std::optional<CmakeCall> CmakeProject::definition_of_target(const std::string& target) const {
  const auto found = std::ranges::find_if(calls_, [&](const CmakeCall& call) {
    return call.name.starts_with("add_") && call.name != "add_subdirectory" &&
           call.arguments.front() == target;
  });
  return found == calls_.end() ? std::nullopt : std::optional(*found);
}

std::optional<CmakeCall> CmakeProject::call_that_reads(const fs::path& file) const {
  const char* command = file.filename() == "CMakeLists.txt" ? "add_subdirectory" : "include";
  const auto found = std::ranges::find_if(calls_, [&](const CmakeCall& call) {
    return call.name == command && call.file != file && may_name(call, file);
  });
  return found == calls_.end() ? std::nullopt : std::optional(*found);
}

std::vector<CmakeCall> CmakeProject::route_to(const fs::path& file) const {
  std::vector<CmakeCall> route;
  for (fs::path reached = file; reached != top_ / "CMakeLists.txt"; reached = route.back().file) {
    const std::optional<CmakeCall> call = call_that_reads(reached);
    if (!call || std::ranges::count(route, call->file, &CmakeCall::file) > 0) {
      break;
    }
    route.push_back(*call);
  }
  return route;
}

std::optional<CmakeCall> CmakeProject::option_called(const std::string& name) const {
  const auto found = std::ranges::find_if(calls_, [&](const CmakeCall& call) {
    return call.name == "option" && call.arguments.front() == name;
  });
  return found == calls_.end() ? std::nullopt : std::optional(*found);
}

std::vector<CmakeCall> CmakeProject::searches() const {
  std::vector<CmakeCall> found;
  std::ranges::copy_if(calls_, std::back_inserter(found), is_search);
  return found;
}

Paths CmakeProject::scripts_with(const std::string& word) const {
  Paths found;
  std::ranges::copy_if(scripts_, std::back_inserter(found), [&](const fs::path& script) {
    return contains_text(text_of(script), word);
  });
  return found;
}

}  // namespace underpin
