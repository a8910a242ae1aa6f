#include "machine/settings.h"

#include "base/pattern.h"
#include "machine/misspelling.h"
#include "machine/prober.h"
#include "machine/tools.h"

namespace underpin {
namespace {

using Flaw = FlawedEntry::Flaw;

constexpr auto search_variables = std::to_array<std::string_view>(
    {"LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "PATH",
     "PKG_CONFIG_PATH", "CMAKE_PREFIX_PATH", "PYTHONPATH", "CUDA_HOME"});

constexpr auto other_variables = std::to_array<std::string_view>(
    {"CC", "CXX", "CUDACXX", "CUDAHOSTCXX", "CUDA_PATH", "CUDA_VISIBLE_DEVICES", "CONDA_PREFIX",
     "CONDA_DEFAULT_ENV", "LD_PRELOAD", "NVCC_PREPEND_FLAGS", "NVCC_CCBIN", "VIRTUAL_ENV"});

struct ScriptLine : ShellAssignment {
  fs::path file;
  bool is_start_up = false;

  Assignment place() const { return {file, line}; }
};

using ScriptLines = std::vector<ScriptLine>;

ScriptLines read_scripts(const Environment& environment) {
  ScriptLines lines;
  for (const bool is_start_up : {true, false}) {
    for (const fs::path& file : is_start_up ? start_up_files(environment) : local_scripts()) {
      for (const ShellAssignment& assignment : parse_assignments(read_settings_file(file))) {
        lines.push_back({assignment, file.lexically_normal(), is_start_up});
      }
    }
  }
  return lines;
}

Strings written_entries(const ShellAssignment& assignment) {
  const std::string bare = replace_all(replace_all(assignment.value, "\"", ""), "'", "");
  const auto entries = split(bare, list_separators(assignment.name));
  return {entries.begin(), entries.end()};
}

/// Other programs have such names as AWS_CONFIG_PATH and MKL_LIBRARY_PATH.
bool has_own_first_word(const std::string& written, std::string_view meant) {
  const std::size_t end_of_word = meant.find('_');
  return end_of_word != std::string_view::npos && written.ends_with(meant.substr(end_of_word)) &&
         edit_distance(written, meant) > 1 && !written.starts_with("CXX_") &&
         !written.starts_with("CPP_");
}

/// No failure points at the variable, so this is stricter than is_misspelling_of. People keep
/// copies under names such as OLD_LD_LIBRARY_PATH.
bool is_slip_for(const std::string& written, std::string_view meant) {
  static const Pattern deliberate(R"(^(?:_|OLD_|PG_|PYTHON_PATH$)|_(?:BIN|ROOT)$)");
  const bool is_derived = contains_text(written, meant) && written != format("{}S", meant);
  return meant.size() > std::string_view("CPATH").size() && !contains(search_variables, written) &&
         !is_derived && is_misspelling_of(written, meant) && !has_own_first_word(written, meant) &&
         !deliberate.found_in(written);
}

std::optional<std::string> variable_meant_by(const std::string& written) {
  std::optional<std::string> best;
  for (const std::string_view meant : search_variables) {
    if (is_slip_for(written, meant) &&
        (!best || edit_distance(written, meant) < edit_distance(written, *best))) {
      best = meant;
    }
  }
  return best;
}

/// Whether another variable is made from this one, which is then a helper and no slip.
bool is_used_by_others(const std::string& name, const ScriptLines& lines) {
  const Pattern use(format(R"(\$\{{?{}\b)", name));
  return std::ranges::any_of(
      lines, [&](const ScriptLine& line) { return line.name != name && use.found_in(line.value); });
}

/// The line that sets `variable` and mentions `text`, or the end of it if a variable gives the
/// start.
std::optional<Assignment> place_of_text(const std::string& variable, const std::string& text,
                                        const ScriptLines& lines) {
  const auto gives_text = [&](const std::string& entry) {
    const std::size_t slash = entry.find('/');
    return entry == text || ((entry.starts_with('$') || entry.starts_with('~')) &&
                             slash != std::string::npos && text.ends_with(entry.substr(slash)));
  };
  for (const ScriptLine& line : lines) {
    if (line.name == variable && std::ranges::any_of(written_entries(line), gives_text)) {
      return line.place();
    }
  }
  return std::nullopt;
}

std::optional<Assignment> first_place_of(const std::string& variable, const ScriptLines& lines) {
  const auto found = std::ranges::find(lines, variable, &ScriptLine::name);
  return found == lines.end() ? std::nullopt : std::optional(found->place());
}

/// The folders of `value` that the variable which was meant does not have.
std::string folders_lacking(const Strings& entries, const std::string& meant,
                            const Environment& environment) {
  Strings lacking;
  for (const std::string& entry : entries) {
    if (entry.starts_with('/') && !is_file(entry) &&
        !contains(environment.path_list(meant), fs::path(entry))) {
      append_once(lacking, entry);
    }
  }
  return join(lacking, ":");
}

std::vector<StrayVariable> find_strays(const Environment& environment, const ScriptLines& lines) {
  std::vector<StrayVariable> strays;
  for (const auto& [name, value] : environment.variables()) {
    if (const auto meant = variable_meant_by(name); meant && !is_used_by_others(name, lines)) {
      const Paths folders = folders_meant_by(environment, name);
      const std::string lacking =
          folders_lacking({folders.begin(), folders.end()}, *meant, environment);
      if (!lacking.empty()) {
        strays.push_back({name, *meant, lacking, first_place_of(name, lines)});
      }
    } else if (edit_distance(name, "CUDA_VISIBLE_DEVICES") <= 2 &&
               !environment.get("CUDA_VISIBLE_DEVICES")) {
      strays.push_back({name, "CUDA_VISIBLE_DEVICES", value, first_place_of(name, lines)});
    }
  }
  for (const ScriptLine& line : lines) {
    const bool is_new = line.is_start_up && !environment.get(line.name) &&
                        std::ranges::count(strays, line.name, &StrayVariable::written) == 0;
    const auto meant = is_new ? variable_meant_by(line.name) : std::nullopt;
    if (meant && contains(line.value, '/') && !is_used_by_others(line.name, lines)) {
      strays.push_back({line.name, *meant, "", line.place()});
    }
  }
  return strays;
}

bool has_lost_dollar(const std::string& entry) {
  static const Pattern name(R"(^\{?(?:\w*PATH|HOME|[A-Z]+_[A-Z_]+)\}?(?:/|$))");
  return name.found_in(entry);
}

std::optional<Flaw> flaw_of(std::string_view variable, const std::string& entry) {
  if (entry.empty()) {
    return Flaw::empty;
  }
  if (is_folder(entry)) {
    const bool has_stubs =
        contains(real_path(entry), "stubs") && !glob_under(entry, "libcuda.so*").empty();
    return variable == "LD_LIBRARY_PATH" && has_stubs ? std::optional(Flaw::stubs) : std::nullopt;
  }
  if (entry.ends_with('\r')) {
    return Flaw::carriage_return;
  }
  if (has_lost_dollar(entry)) {
    return Flaw::lost_dollar;
  }
  // The loader expands $ORIGIN and $LIB itself, and Python reads zip files.
  if (contains_text(entry, "ORIGIN") || contains_text(entry, "$LIB/") || entry.ends_with("$LIB") ||
      (variable == "PYTHONPATH" && is_file(entry))) {
    return std::nullopt;
  }
  if (entry.starts_with('~') || contains(entry, '$')) {
    return Flaw::unexpanded;
  }
  if (is_file(entry)) {
    return Flaw::file;
  }
  return entry.starts_with('/') ? std::optional(Flaw::absent) : std::nullopt;
}

std::optional<Assignment> place_of_flaw(const FlawedEntry& flawed, const ScriptLines& lines) {
  auto place = place_of_text(flawed.variable, flawed.entry, lines);
  if (place || flawed.flaw != Flaw::empty) {
    return place;
  }
  // NAME=/x:$NAME leaves an empty entry if NAME was unset.
  return place_of_text(flawed.variable, "$" + flawed.variable, lines);
}

/// Whether `home` has the standard library of the Python on PATH, or of any if its version is
/// unsure.
bool has_python_library(const fs::path& home, const Environment& environment) {
  const std::string name = real_path(default_python(environment).value_or("python3")).filename();
  return !glob_under(home, format("lib*/{}*", name.starts_with("python3.") ? name : "python"))
              .empty();
}

/// Of the variables that name one thing, which is not there.
std::vector<FlawedEntry> find_wrong_names(const Environment& environment) {
  std::vector<FlawedEntry> found;
  const auto value_of = [&](const char* name) { return environment.get(name).value_or(""); };
  // CXX and CUDAHOSTCXX are left to the compile probes.
  for (const char* variable : {"CC", "FC", "CUDACXX"}) {
    const std::string value = value_of(variable);
    const std::string program(split(trim(value), " ").front());
    if (!program.empty() && !is_program(value) &&
        !(contains(program, '/') ? is_program(program)
                                 : first_on_path(program, environment).has_value())) {
      found.push_back({variable, program, Flaw::no_program});
    }
  }
  if (const fs::path home = value_of("CUDA_HOME"); is_file(home / "nvcc") && !home.empty()) {
    found.push_back({"CUDA_HOME", home, Flaw::no_toolkit});
  }
  if (const std::string home(split(value_of("PYTHONHOME"), ":").front());
      !home.empty() && !has_python_library(home, environment)) {
    found.push_back({"PYTHONHOME", home, Flaw::no_python});
  }
  const std::string preloaded = replace_all(value_of("LD_PRELOAD"), ":", " ");
  for (const std::string_view library : words(preloaded)) {
    if (library.starts_with('/') && !contains(library, '$') && !is_file(library)) {
      found.push_back({"LD_PRELOAD", std::string(library), Flaw::absent});
    }
  }
  return found;
}

/// Without `export`, the shell has the variable, `echo` shows it, and no program sees it.
bool is_never_exported(const ScriptLine& line, const Environment& environment) {
  if (!line.is_start_up || !line.name.ends_with("PATH") || !contains(search_variables, line.name) ||
      environment.get(line.name) || line.file == "/etc/environment") {
    return false;
  }
  const Pattern plain(format(R"(^{}=\S+\s*$)", line.name));
  const Pattern exported(
      format(R"((?m)^[^#\n]*(?:(?:export|-x)\s.*\b{}\b|set -a|allexport))", line.name));
  const std::string script = read_settings_file(line.file);
  const auto texts = split(script, "\n");
  return line.line <= texts.size() && plain.found_in(texts[line.line - 1]) &&
         std::ranges::none_of(start_up_files(environment), [&](const fs::path& file) {
           return exported.found_in(read_settings_file(file));
         });
}

std::vector<FlawedEntry> find_flaws(const Environment& environment, const ScriptLines& lines) {
  std::vector<FlawedEntry> found;
  const auto add = [&](const FlawedEntry& flawed) {
    if (std::ranges::none_of(found, [&](const FlawedEntry& known) {
          return known.variable == flawed.variable && known.entry == flawed.entry;
        })) {
      found.push_back(flawed);
    }
  };
  for (const std::string_view variable : search_variables) {
    const std::string value = environment.get(variable).value_or("");
    for (const std::string_view entry : split(value, list_separators(variable))) {
      if (const auto flaw = value.empty() ? std::nullopt : flaw_of(variable, std::string(entry))) {
        FlawedEntry flawed{std::string(variable), std::string(entry), *flaw};
        flawed.place = place_of_flaw(flawed, lines);
        add(flawed);
      }
    }
  }
  for (FlawedEntry& flawed : find_wrong_names(environment)) {
    flawed.place = place_of_text(flawed.variable, flawed.entry, lines);
    add(flawed);
  }
  for (const ScriptLine& line : lines) {
    if (is_never_exported(line, environment)) {
      add({line.name, line.value, Flaw::not_exported, line.place(), false});
    }
    for (const std::string& entry : written_entries(line)) {
      const std::string bare(trim(entry));
      if (line.is_start_up && contains(search_variables, line.name) && has_lost_dollar(bare)) {
        add({line.name, bare, Flaw::lost_dollar, line.place(), false});
      }
    }
  }
  return found;
}

}  // namespace

std::vector<LimitLine> parse_limits(std::string_view text, const fs::path& file) {
  std::vector<LimitLine> lines;
  std::size_t number = 0;
  for (const std::string_view line : split(text, "\n")) {
    ++number;
    const auto fields = words(line.substr(0, line.find('#')));
    if (!fields.empty() && fields.front() != "\xEF\xBB\xBF") {
      lines.push_back({{file, number}, {fields.begin(), fields.end()}});
    }
  }
  return lines;
}

Settings observe_settings(const Environment& environment) {
  const ScriptLines lines = read_scripts(environment);
  Settings settings{.strays = find_strays(environment, lines),
                    .flawed_entries = find_flaws(environment, lines)};
  for (const auto& [name, value] : environment.variables()) {
    if (contains(search_variables, name) || contains(other_variables, name)) {
      settings.variables.set(name, value);
    }
  }
  Paths files = glob_under("/etc/security/limits.d", "*.conf");
  files.insert(files.begin(), "/etc/security/limits.conf");
  for (const fs::path& file : files) {
    std::ranges::copy(parse_limits(read_settings_file(file), file),
                      std::back_inserter(settings.limit_lines));
  }
  return settings;
}

}  // namespace underpin
