#include "packages/conda_solver.h"

#include "base/pattern.h"
#include "machine/prober.h"

namespace underpin {
namespace {

Environment solver_environment(Environment environment, const fs::path& state) {
  environment.unset("PYTHONPATH");
  environment.unset("PYTHONHOME");
  environment.set("CONDA_PKGS_DIRS", state / "pkgs");
  return environment;
}

/// mamba goes on without a part of a channel that it cannot fetch, and then blames the request.
bool had_network_trouble(const Captured& solver) {
  static const Pattern trouble(R"(Retrying in|retrieve repodata \(response: (?:40[137]|5))");
  return trouble.found_in(solver.output + solver.errors);
}

/// mamba 1 says so in plain text.
bool rejects_request(const Captured& solver, const Json& answer) {
  return !answer["solver_problems"].items().empty() ||
         matches_any({"*Package*NotFound*", "*Unsatisfiable*"}, answer["exception_name"].text()) ||
         contains_text(solver.output, "Could not solve for environment specs");
}

/// The solvers put their reason in different places. Warnings about retries come before it, and so
/// may a heading.
std::string solver_complaint(const Captured& solver, const Json& answer) {
  std::string text = answer["message"].text() + '\n';
  for (const Json& entry : answer["log_history"].items()) {
    if (entry["level"].text() != "warning") {
      text += entry["message"].text() + '\n';
    }
  }
  for (const Json& problem : answer["solver_problems"].items()) {
    text += problem.text() + '\n';
  }
  text += solver.errors + (answer.type() == Json::Type::null ? solver.output : "");
  for (const std::string_view line : split(text, "\n")) {
    if (std::string kept = without_urls(line);
        !kept.empty() && !kept.ends_with(':') && !kept.starts_with("warning ")) {
      return kept;
    }
  }
  return format("it exits with status {}", solver.ending.status());
}

/// conda and mamba 1 note the whole URL beside each index that they keep. A .solv file has it too,
/// and is made again from the index.
void remove_logins_from_cache(const fs::path& state) {
  static const Pattern quoted_url(R"re("(https?://[^"]+)")re");
  for (const fs::path& file : glob_under(state, "pkgs/cache/*.*.json")) {
    std::string text = read_settings_file(file);
    for (const std::string& url : quoted_url.find_all(text)) {
      if (url != without_login(url)) {
        text = replace_all(text, url, without_login(url));
        write_file(file, text);
        remove_tree(fs::path(file).replace_extension().replace_extension(".solv"));
      }
    }
  }
}

}  // namespace

CondaSolver::CondaSolver(fs::path tool, Environment environment, fs::path state)
    : tool_(std::move(tool)),
      environment_(solver_environment(std::move(environment), state)),
      state_(std::move(state)),
      settings_(tool_, environment_) {
  // The address may hold a password, so it must not be an argument.
  if (const std::string address = settings_.channel().address; !address.empty()) {
    environment_.set("CONDA_CHANNEL_ALIAS", address);
    environment_.set("MAMBA_CHANNEL_ALIAS", address);
  }
  make_folders(state_ / "pkgs");
  fs::permissions(state_ / "pkgs", fs::perms::owner_all);
}

Packages CondaSolver::solve(const Strings& specifications) const {
  const Captured solver =
      run({"create", "--dry-run", "--yes", "--prefix", state_ / "never-made", "--no-pin",
           settings_.is_classic() ? "--no-default-packages" : "--log-level=warning"},
          specifications);
  const Json answer = Json::parse(solver.output).value_or(Json());
  const Json actions = answer["actions"];
  if (!solver.succeeded() || actions["LINK"].items().empty()) {
    const std::string failure = format("{} cannot get {} from conda-forge: ", tool_.filename(),
                                       join_first(specifications, 3));
    if (!rejects_request(solver, answer)) {
      throw Error(failure + solver_complaint(solver, answer));
    }
    if (had_network_trouble(solver)) {
      throw Error(failure + "a part of the channel's index could not be fetched");
    }
    throw Unsolvable(failure + solver_complaint(solver, answer));
  }
  Packages closure;
  for (const Json& linked : actions["LINK"].items()) {
    closure.push_back(package_of(whole_record(linked, actions)));
  }
  return closure;
}

Captured CondaSolver::run(Strings arguments, const Strings& specifications) const {
  arguments.insert(arguments.begin(), tool_);
  arguments.insert(arguments.end(),
                   {"--json", "--override-channels", "--channel", settings_.channel().name});
  arguments.insert(arguments.end(), specifications.begin(), specifications.end());
  Captured solver = capture({arguments, environment_});
  remove_logins_from_cache(state_);
  return solver;
}

/// LINK lists every package, but conda gives no file there. FETCH leaves out what is in one of the
/// user's package caches.
Json CondaSolver::whole_record(const Json& linked, const Json& actions) const {
  if (!linked["url"].text().empty()) {
    return linked;
  }
  const std::string name = linked["name"].text();
  for (const Json& fetched : actions["FETCH"].items()) {
    if (fetched["name"].text() == name) {
      return fetched;
    }
  }
  const std::string channel = without_login(linked["base_url"].text());
  for (const fs::path& cache : settings_.package_caches()) {
    const fs::path file = cache / linked["dist_name"].text() / "info/repodata_record.json";
    Json record = Json::parse(read_settings_file(file)).value_or(Json());
    if (!record["sha256"].text().empty() &&
        without_login(record["url"].text()).starts_with(channel + '/')) {
      return record;
    }
  }
  // This is slow, because conda reads the whole index again.
  const Captured search =
      run({"search"},
          {format("{}=={}={}", name, linked["version"].text(), linked["build_string"].text())});
  const std::vector<Json> found = Json::parse(search.output).value_or(Json())[name].items();
  return found.empty() ? linked : found.front();
}

Package CondaSolver::package_of(const Json& record) const {
  Package package{Origin::conda_forge,
                  record["name"].text(),
                  record["version"].text(),
                  record["fn"].text(),
                  record["sha256"].text(),
                  static_cast<std::uint64_t>(record["size"].integer()),
                  settings_.with_login(record["url"].text())};
  if (!is_plain_name(package.file_name) || !is_plain_name(package.version) ||
      package.sha256.empty() || package.url.empty()) {
    throw Error(format("the record of {} lacks a file name, URL or SHA-256 hash", package.name));
  }
  return package;
}

}  // namespace underpin
