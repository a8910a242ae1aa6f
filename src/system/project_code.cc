#include "system/project_code.h"

#include <array>

namespace underpin {
namespace {

constexpr std::array source_tree_marks = {".git",      ".hg",         "CMakeLists.txt", "Makefile",
                                          "configure", "meson.build", "pyproject.toml", "setup.py"};

constexpr std::array variables_naming_a_program = {
    "CC", "CXX", "FC", "CUDAHOSTCXX", "CUDACXX", "CONDA_EXE", "MAMBA_EXE"};

constexpr std::array variables_naming_a_place = {
    "APT_CONFIG", "CONDARC", "MAMBARC", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"};

bool is_source_tree(const fs::path& folder) {
  return std::ranges::any_of(source_tree_marks,
                             [&](const char* mark) { return has_entry(folder / mark); });
}

/// The file's own name stays, since a link named python decides which environment starts.
fs::path in_real_folder(const fs::path& file) {
  return real_path(file.has_parent_path() ? file.parent_path() : ".") / file.filename();
}

void remove_entries(Environment& environment, const std::string& variable,
                    const std::function<bool(const fs::path&)>& is_unwanted) {
  if (environment.get(variable)) {
    Paths entries = environment.path_list(variable);
    std::erase_if(entries, is_unwanted);
    environment.set(variable, join({entries.begin(), entries.end()}, ":"));
  }
}

/// Most commands start no program, and so need not look for the project.
struct Prohibition {
  Environment user;
  Strings inputs;
};

std::optional<Prohibition>& prohibition() {
  static std::optional<Prohibition> only;
  return only;
}

}  // namespace

ProjectCode::ProjectCode(const Environment& user, const Paths& inputs)
    : home_(real_path(user.home().value_or("/"))), places_{real_path(".")} {
  for (const fs::path& input : inputs) {
    if (has_entry(input)) {
      append_once(places_,
                  is_folder(input) ? real_path(input) : in_real_folder(input).parent_path());
    }
  }
  if (may_be_project(places_.front())) {
    projects_.push_back(places_.front());
  }
  for (const fs::path& place : places_) {
    for (fs::path folder = place; may_be_project(folder); folder = folder.parent_path()) {
      if (is_source_tree(folder)) {
        append_once(projects_, folder);
      }
    }
  }
  chosen_ = {"/usr/bin"};  // which is searched if there is no PATH
  for (const fs::path& folder : user.path_list("PATH")) {
    if (folder.is_absolute()) {
      chosen_.push_back(real_path(folder));
    }
  }
  for (const char* variable : variables_naming_a_program) {
    const std::string command = user.get(variable).value_or("");
    if (const auto given = words(command); !given.empty() && contains(given.front(), '/')) {
      chosen_.push_back(in_real_folder(given.front()));
    }
  }
}

bool ProjectCode::may_be_project(const fs::path& folder) const { return !is_within(home_, folder); }

bool ProjectCode::is_in_project(const fs::path& path) const {
  return std::ranges::any_of(projects_, [&](const fs::path& top) { return is_within(path, top); });
}

bool ProjectCode::includes(const fs::path& program) const {
  const fs::path file = in_real_folder(program);
  if (contains(chosen_, file) || contains(chosen_, file.parent_path())) {
    return false;
  }
  // The search for software takes any ~/NAME/bin for an installation, that of a clone too.
  const fs::path prefix = file.parent_path().parent_path();
  const auto is_in_prefix = [&](const fs::path& place) { return is_within(place, prefix); };
  return is_in_project(file) || is_in_project(real_path(file)) ||
         (may_be_project(prefix) &&
          (is_source_tree(prefix) || std::ranges::any_of(places_, is_in_prefix)));
}

std::optional<Invocation> ProjectCode::isolate(Invocation invocation) const {
  if (std::string& program = invocation.arguments.front(); contains(program, '/')) {
    if (includes(program)) {
      return std::nullopt;
    }
    program = fs::absolute(program);
  }
  // From there, neither a relative entry of any variable nor a shim that reads the current folder's
  // settings reaches the project.
  if (invocation.folder.empty()) {
    invocation.folder = "/";
  }
  Environment& environment = invocation.environment;
  for (const char* variable : variables_naming_a_place) {
    if (const fs::path place = environment.get(variable).value_or(""); has_entry(place)) {
      environment.set(variable, fs::absolute(place));
    }
  }
  remove_entries(environment, "PATH", [](const fs::path& entry) { return entry.is_relative(); });
  // Any Python imports a sitecustomize.py from there as it starts.
  remove_entries(environment, "PYTHONPATH", [&](const fs::path& entry) {
    return entry.is_relative() || is_in_project(real_path(entry));
  });
  environment.set("GIT_DIR", "/dev/null");  // a repository's settings can name programs
  return invocation;
}

void forbid_project_code(const Environment& user, const Strings& inputs) {
  prohibition() = Prohibition{user, inputs};
}

std::optional<Invocation> permitted_form_of(const Invocation& invocation) {
  const std::optional<Prohibition>& rule = prohibition();
  if (!rule) {
    return invocation;
  }
  return ProjectCode(rule->user, Paths(rule->inputs.begin(), rule->inputs.end()))
      .isolate(invocation);
}

}  // namespace underpin
