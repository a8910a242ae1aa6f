#include "python/installation.h"

#include "python/choice.h"
#include "python/pyenv.h"
#include "python/site.h"

namespace underpin {
namespace {

constexpr std::uint64_t most_configuration_bytes = 1'000'000;

/// A virtual environment, which is a pyvenv.cfg beside or above the program.
struct Venv {
  fs::path folder;
  std::map<std::string, std::string> settings;
};

std::optional<Venv> find_venv(const fs::path& program, const Root& root) {
  for (const fs::path& folder : {program.parent_path(), program.parent_path().parent_path()}) {
    if (const auto text = root.read(folder / "pyvenv.cfg", most_configuration_bytes)) {
      Venv venv{folder};
      for (const std::string_view line : split(*text, "\n")) {
        if (const std::size_t equals = line.find('='); equals != std::string_view::npos) {
          venv.settings.emplace(trim(line.substr(0, equals)), trim(line.substr(equals + 1)));
        }
      }
      return venv;
    }
  }
  return std::nullopt;
}

fs::path find_interpreter(const std::string& name, const Environment& environment,
                          const Root& root) {
  std::optional<fs::path> found = name;
  if (!contains(name, '/')) {
    found =
        name.empty() ? choose_python({}, environment, root) : root.find_program(name, environment);
  }
  if (!found || !root.is_file(*found)) {
    throw Error(format("cannot find a Python called {}; pass its path with `--python PATH`",
                       name.empty() ? "python3" : name));
  }
  const fs::path program =
      root.tidy(root.absolute(behind_pyenv_shim(*found, environment, root).value_or(*found)));
  int error = 0;
  if (root.map(program, error).bytes().starts_with("#!")) {
    throw Error(format(
        "{} is a script; give --python the interpreter that it starts, which is its sys.executable",
        program));
  }
  return program;
}

std::optional<PythonAbi> abi_in_name(const fs::path& path) {
  constexpr std::string_view python = "python";
  const std::string name = path.filename();
  return name.starts_with("python3.") ? PythonAbi::parse(name.substr(python.size())) : std::nullopt;
}

/// Python knows its standard library by the os.py in lib/python3.N under its prefix.
std::optional<fs::path> standard_library_under(const fs::path& prefix, std::optional<PythonAbi> abi,
                                               const Root& root) {
  for (const fs::path& lib : {prefix / "lib", prefix / "lib64"}) {
    // A free-threaded interpreter may lack the t in its own name.
    for (const std::string& name :
         abi ? Strings{"python" + abi->name(), format("python3.{}t", abi->minor)}
             : root.list_folder(lib)) {
      if (abi_in_name(name) && root.is_file(lib / name / "os.py") &&
          (abi || !root.link_target(lib / name))) {
        return lib / name;
      }
    }
  }
  return std::nullopt;
}

fs::path find_standard_library(const fs::path& program, std::optional<Venv>& venv,
                               const Environment& environment, const Root& root) {
  const fs::path real = root.real_path(program);
  std::optional<PythonAbi> abi = abi_in_name(real);
  if (!abi && venv) {
    abi = PythonAbi::parse(venv->settings["version"] + venv->settings["version_info"]);
  }
  const std::string home = environment.get("PYTHONHOME").value_or("");
  Paths prefixes = {split(home, ":").front()};
  if (home.empty()) {
    prefixes = {real.parent_path().parent_path(), real.parent_path()};
    if (venv) {
      prefixes.push_back(fs::path(venv->settings["home"]).parent_path());
    }
  }
  for (const fs::path& prefix : prefixes) {
    if (const auto found = standard_library_under(prefix, abi, root);
        found && (abi || !real.filename().native().starts_with("python2")) &&
        real.filename().native().starts_with("python")) {
      return *found;
    }
  }
  throw Error(format("{} is not a CPython 3 with a standard library under {}{}", program,
                     prefixes.front(), home.empty() ? "" : ", where PYTHONHOME points"));
}

}  // namespace

PythonInstallation PythonInstallation::find(const std::string& name, const Environment& environment,
                                            const Root& root) {
  PythonInstallation python{find_interpreter(name, environment, root)};
  std::optional<Venv> venv = find_venv(python.program, root);
  python.standard_library = find_standard_library(python.program, venv, environment, root);
  python.abi = *abi_in_name(python.standard_library);
  python.search_path = environment.path_list("PYTHONPATH");
  python.search_path.push_back(python.standard_library);
  python.search_path.push_back(python.standard_library / "lib-dynload");

  if (venv) {
    add_site_folders_under(python, venv->folder, root);
  }
  if (!venv || venv->settings["include-system-site-packages"] == "true") {
    const fs::path user = environment.get("PYTHONUSERBASE")
                              .value_or(environment.home().value_or("/nonexistent") / ".local");
    if (environment.get("PYTHONNOUSERSITE").value_or("").empty()) {
      add_site_folders_under(python, user, root);
    }
    add_system_site_folders(python, root);
    add_site_folders_of_repairs(python, root);
  }
  add_site_folders_of_layers(python, root);
  return python;
}

}  // namespace underpin
