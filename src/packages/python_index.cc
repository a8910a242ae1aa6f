#include "packages/python_index.h"

#include "base/json.h"
#include "base/pattern.h"
#include "base/toml.h"
#include "base/url.h"

namespace underpin {
namespace {

constexpr std::size_t most_requirements_named = 3;

Environment installer_environment(const Environment& user) {
  Environment environment = helper_environment(user);
  // A Python that was built without an RPATH does not start without this.
  if (const auto path = user.get("LD_LIBRARY_PATH")) {
    environment.set("LD_LIBRARY_PATH", *path);
  }
  for (const auto& [name, value] : Environment::Variables{{"PYTHONDONTWRITEBYTECODE", "1"},
                                                          {"PIP_DISABLE_PIP_VERSION_CHECK", "1"},
                                                          {"PIP_NO_INPUT", "1"},
                                                          {"PIP_REQUIRE_VIRTUALENV", "0"},
                                                          {"PIP_USER", "0"},
                                                          {"NO_COLOR", "1"}}) {
    environment.set(name, value);
  }
  return environment;
}

std::string installer_complaint(const Captured& run) {
  static const Pattern network(R"(Retrying \(|Failed to fetch|Request failed|Could not fetch URL)");
  static const Pattern conflict(
      R"(ResolutionImpossible|No solution found|No matching distribution)");
  static const Pattern error(R"((?im)^\s*(?:error:|cause:|×|\S+: (?:No module named))(.*))");
  if (contains_text(run.errors, "no such option")) {
    return "this pip is too old to report what it would install; use pip 22.2 or newer, or uv";
  }
  if (network.found_in(run.errors)) {
    return "an index cannot be reached";
  }
  if (conflict.found_in(run.errors)) {
    return "no wheel fits this Python and the packages that are installed";
  }
  const Strings lines = error.find_all(run.errors);
  return lines.empty() ? format("it exits with status {}", run.ending.status())
                       : without_urls(lines.front());
}

Package wheel_package(std::string name, std::string version, const std::string& url,
                      std::string sha256, std::uint64_t size) {
  const std::string file = url.substr(url.rfind('/') + 1);
  Package package{
      Origin::pypi,       std::move(name),
      std::move(version), replace_all(file.substr(0, file.find_first_of("?#")), "%2B", "+"),
      std::move(sha256),  size};
  if (!is_plain_name(package.name) || !is_plain_name(package.version) ||
      !is_plain_name(package.file_name) || !is_plain_name(package.sha256)) {
    throw Error(format("the index gives no file name or no SHA-256 hash for {}", package.name));
  }
  return package;
}

/// A file of requirements that lives as long as this does.
class RequirementsFile {
 public:
  RequirementsFile(const Strings& lines, const Environment& environment)
      : folder_(environment.cache_folder()) {
    write_file(path(), join(lines, "\n") + '\n');
  }

  std::string path() const { return folder_.path() / "requirements.txt"; }

 private:
  TemporaryFolder folder_;
};

}  // namespace

PythonIndex::PythonIndex(fs::path python, std::optional<fs::path> uv,
                         const Environment& environment, Progress progress)
    : python_(std::move(python)),
      environment_(installer_environment(environment)),
      progress_(std::move(progress)),
      uv_(std::move(uv)) {}

Captured PythonIndex::run(const std::string& verb, const Strings& arguments,
                          const Strings& wanted) const {
  Strings command = uv_ ? Strings{*uv_, "pip", verb, "--python", python_}
                        : Strings{python_, "-m", "pip", verb, "--quiet"};
  command.insert(command.end(), {"--only-binary", ":all:"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  // uv has settings in the project. Python would import from there what is named like a module.
  Captured done = capture({command, environment_, uv_ ? "" : "/"});
  if (!done.succeeded()) {
    throw Error(format("{} cannot get {}: {}", uv_ ? "uv" : "pip",
                       join_first(wanted, most_requirements_named), installer_complaint(done)));
  }
  return done;
}

Packages PythonIndex::report_of_pip(Strings arguments, const Strings& wanted) const {
  const RequirementsFile requirements(wanted, environment_);
  const std::string report = requirements.path() + ".json";
  arguments.insert(arguments.end(), {"--dry-run", "--report", report, "-r", requirements.path()});
  run("install", arguments, wanted);
  constexpr std::uint64_t largest_report = 100'000'000;
  Packages packages;
  for (const Json& item :
       Json::parse(read_file(report, largest_report)).value_or(Json())["install"].items()) {
    const Json file = item["download_info"];
    const std::string hash = file["archive_info"]["hashes"]["sha256"].text();
    packages.push_back(wheel_package(
        item["metadata"]["name"].text(), item["metadata"]["version"].text(), file["url"].text(),
        hash.empty() ? replace_all(file["archive_info"]["hash"].text(), "sha256=", "") : hash, 0));
  }
  return packages;
}

Packages PythonIndex::solve(const Strings& wanted, const Strings& constraints) const {
  progress_(
      format("asking {} for {}", uv_ ? "uv" : "pip", join_first(wanted, most_requirements_named)));
  const RequirementsFile limits(constraints, environment_);
  if (!uv_) {
    return report_of_pip({"-c", limits.path()}, wanted);
  }
  static const Pattern addition(R"((?m)^ \+ (\S+==\S+))");
  const RequirementsFile requirements(wanted, environment_);
  const Strings releases = addition.find_all(
      run("install",
          {"--dry-run", "--break-system-packages", "-c", limits.path(), "-r", requirements.path()},
          wanted)
          .errors);
  return releases.empty() ? Packages() : wheels_of(releases);
}

Packages PythonIndex::wheels_of(const Strings& releases) const {
  if (!uv_) {
    return report_of_pip({"--no-deps", "--ignore-installed"}, releases);
  }
  const RequirementsFile requirements(releases, environment_);
  const Captured lock =
      run("compile", {"--no-deps", "--format", "pylock.toml", requirements.path()}, releases);
  Packages packages;
  for (const TomlTable& entry : TomlTable::parse(lock.output, "uv's answer").tables("packages")) {
    const std::vector<TomlTable> wheels = entry.tables("wheels");
    if (wheels.empty()) {
      throw Error(format("uv cannot find a wheel of {}", entry.text("name")));
    }
    const TomlTable& wheel = wheels.back();
    packages.push_back(wheel_package(
        entry.text("name"), entry.text("version"), wheel.text_or("url", wheel.text_or("path", "")),
        wheel.has("hashes") ? wheel.table("hashes").text_or("sha256", "") : "",
        wheel.has("size") ? static_cast<std::uint64_t>(wheel.integer("size")) : 0));
  }
  return packages;
}

void PythonIndex::unpack(const Packages& packages, const fs::path& site) const {
  Strings releases;
  Strings lines;
  for (const Package& package : packages) {
    if (!is_plain_name(package.sha256)) {
      throw Error(format("the record of {} has no SHA-256 hash", package.name));
    }
    releases.push_back(package.name + "==" + package.version);
    lines.push_back(format("{} --hash=sha256:{}", releases.back(), package.sha256));
  }
  progress_("fetching " + join_first(releases, most_requirements_named));
  const RequirementsFile requirements(lines, environment_);
  run("install",
      {"--no-deps", "--require-hashes", uv_ ? "--no-compile-bytecode" : "--no-compile", "--target",
       site, "-r", requirements.path()},
      releases);
}

}  // namespace underpin
