#include "audit/online.h"

#include "audit/address.h"
#include "audit/corrections.h"
#include "audit/rules.h"
#include "base/url.h"
#include "pins/source_archive.h"
#include "system/download.h"
#include "system/hash.h"
#include "system/mapped_file.h"
#include "system/process.h"

namespace underpin {
namespace {

bool is_named_as_archive(const std::string& url) {
  const std::string name = Url(url).file_name();
  return contains_text(name, ".tar") || name.ends_with(".tgz") || name.ends_with(".zip");
}

/// Why the file cannot be what `url` names, if it cannot.
std::optional<std::string> damage_in(const fs::path& file, const std::string& url) {
  const HashMismatch seen = explain_mismatch(file, is_named_as_archive(url));
  return seen.cause == Cause::download_failed ? std::optional(seen.description) : std::nullopt;
}

void check_contents(const Pin& pin, const fs::path& archive, PinFindings& findings) {
  Strings names;
  try {
    names = list_sources(archive);
  } catch (const Error& failure) {
    findings.report(pin, {Cause::known_bad_pin, Severity::warning, "is not safe to unpack",
                          failure.what(), "pin another archive of the project"});
    return;
  }
  if (pin.runs_configure && pin.bootstrap.empty() && !contains(names, "configure") &&
      (contains(names, "configure.ac") || contains(names, "configure.in"))) {
    findings.report(pin, {Cause::archive_not_bootstrapped, Severity::error,
                          "runs a configure script that its archive does not have",
                          "the archive has only the script's source",
                          "pin the project's release archive, which has a configure script"});
  }
}

}  // namespace

OnlineChecks::OnlineChecks(const Environment& environment, Progress progress)
    : environment_(environment),
      progress_(std::move(progress)),
      folder_(environment.temporary_folder()) {
  if (!helper_environment(environment).find_program("curl")) {
    throw Error("--online needs the curl program, which is not on PATH");
  }
}

const OnlineChecks::Download& OnlineChecks::fetch(const std::string& url) {
  const auto [entry, is_new] =
      downloads_.try_emplace(url, Download{folder_.path() / std::to_string(downloads_.size()), ""});
  if (is_new) {
    progress_("fetching " + Url(url).shown);
    try {
      download_file(url, entry->second.file, environment_);
    } catch (const Error& failure) {
      entry->second.failure = failure.what();
    }
  }
  return entry->second;
}

std::string OnlineChecks::hash_of(const std::string& url, const std::string& algorithm) {
  const Download& download = fetch(url);
  if (!download.failure.empty() || damage_in(download.file, url)) {
    return "";
  }
  return digest(algorithm, MappedFile(download.file).bytes()).value_or("");
}

void OnlineChecks::check(Pin& pin, PinFindings& findings) {
  const std::string scheme = Url(pin.url.text).scheme;
  if (!is_resolved(pin.url.text) || scheme.empty() || scheme == "file") {
    return;
  }
  if (pin.is_repository() && contains(Strings{"http", "https", "git"}, scheme)) {
    check_repository(pin, findings);
  } else if (scheme == "http" || scheme == "https") {
    check_download(pin, findings);
  } else {
    progress_(format("not fetching {}: {} is not supported", Url(pin.url.text).shown, scheme));
  }
}

void OnlineChecks::check_download(Pin& pin, PinFindings& findings) {
  const Download& download = fetch(pin.url.text);
  const auto report_loss = [&](const std::string& reason) {
    findings.report(pin,
                    {Cause::download_failed, severity_of_loss(pin), "cannot be fetched", reason,
                     "check this machine's network, and then whether the file has moved"});
  };
  if (!download.failure.empty()) {
    report_loss(download.failure);
    return;
  }
  const bool has_hash = !pin.hash.text.empty() && is_resolved(pin.hash.text);
  const auto actual = digest(pin.algorithm, MappedFile(download.file).bytes());
  if (!has_hash || actual != pin.hash.text) {
    if (const auto damage = damage_in(download.file, pin.url.text)) {
      report_loss(*damage);
      return;
    }
    if (has_hash) {
      findings.report(
          pin, {Cause::checksum_mismatch, Severity::error,
                "has a hash that does not match the downloaded file",
                format("{} is pinned; the file has {}", pin.hash.text, actual.value_or("another")),
                "ask upstream why the file has changed, or pin a mirror that has the old file"});
      return;
    }
  }
  if (pin.kind == Pin::Kind::archive && is_named_as_archive(pin.url.text)) {
    check_contents(pin, download.file, findings);
  }
  if (pin.edits.empty() && is_resolved(pin.hash.text)) {
    improve(pin);
  }
}

void OnlineChecks::improve(Pin& pin) {
  const std::string& url = pin.url.text;
  const std::string hash = hash_of(url, "SHA256");
  BetterPin better;
  if (url.starts_with("http://") && !is_loopback(Url(url).host)) {
    const std::string secure = "https" + url.substr(4);
    better.url = !hash.empty() && hash_of(secure, "SHA256") == hash ? secure : "";
  }
  // A hash on a moving address would break the build at the next push.
  const std::optional<std::string> revision = snapshot_revision(url);
  const bool moves = contains_text(url, "/releases/latest/") ||
                     (revision && branch_likeness(*revision) != BranchLikeness::unlikely);
  const bool wants_hash = pin.hash.text.empty() ? !moves : is_weak_algorithm(pin.algorithm);
  if (!wants_hash || !correct_pin(pin, {better.url, "SHA256", hash})) {
    correct_pin(pin, better);
  }
}

void OnlineChecks::check_repository(const Pin& pin, PinFindings& findings) const {
  Environment quiet = helper_environment(environment_);
  quiet.set("GIT_TERMINAL_PROMPT", "0");
  quiet.set("GIT_ALLOW_PROTOCOL", "http:https:git");
  progress_("asking " + Url(pin.url.text).shown);
  // It runs outside the project, whose own git configuration is not to be trusted.
  const Captured listing = capture({{"git", "-c", "http.lowSpeedLimit=1", "-c",
                                     "http.lowSpeedTime=60", "ls-remote", "--", pin.url.text},
                                    quiet,
                                    folder_.path()});
  if (listing.ending.start_error != 0) {
    throw Error("--online needs the git program for git pins, which is not on PATH");
  }
  const std::string& revision = pin.revision.text;
  const auto has = [&](std::string_view start) {
    return contains_text(listing.output, format("\t{}{}\n", start, revision));
  };
  if (!listing.succeeded()) {
    findings.report(pin,
                    {Cause::download_failed, Severity::error, "cannot be fetched",
                     replace_all(trim(listing.errors), pin.url.text, without_secret(pin.url.text)),
                     "check this machine's network, and then whether the repository has moved"});
  } else if (revision.empty() || !is_resolved(revision) || is_commit_id(revision) ||
             revision.starts_with("origin/") || has("") || has("refs/tags/")) {
    return;
  } else if (has("refs/heads/")) {
    findings.report(pin, {Cause::moving_pin, Severity::warning, "follows the branch " + revision});
  } else {
    findings.report(
        pin, {Cause::download_failed, Severity::error,
              format("names {}, which is not a tag or branch of that repository", revision), "",
              "pin a tag or a commit that exists"});
  }
}

}  // namespace underpin
