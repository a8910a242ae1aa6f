#include "audit/rules.h"

#include "audit/address.h"
#include "audit/known_pins.h"
#include "audit/logic.h"
#include "base/pattern.h"
#include "base/url.h"
#include "system/hash.h"

namespace underpin {
namespace {

class PinJudge {
 public:
  PinJudge(const Pin& pin, PinFindings& findings)
      : pin_(pin),
        url_(pin.url.text),
        snapshot_(pin.is_repository() ? std::nullopt : snapshot_revision(pin.url.text)),
        findings_(findings) {}

  void judge() {
    const bool is_local = url_.local_file() && !pin_.url.text.starts_with('$');
    if (is_local) {
      return;
    }
    check_resolved();
    if (!check_known_faults()) {
      check_snapshot();
      check_revision();
    }
    check_hash();
    check_connection();
    check_version();
  }

 private:
  void report(const PinFindings::Fault& fault) { findings_.report(pin_, fault); }

  void check_resolved() {
    static const Pattern reference(R"((\$(?:ENV)?\{[^{}]*\}))");
    Strings unknown;
    for (const Word* word : {&pin_.url, &pin_.revision, &pin_.hash}) {
      for (const std::string& name : reference.find_all(word->text)) {
        append_once(unknown, name);
      }
    }
    if (!unknown.empty()) {
      report({Cause::unresolved_pin, Severity::note, "is only partly checked",
              format("the value of {} is not known", join(unknown, " and "))});
    }
  }

  bool check_known_faults() {
    const std::optional<KnownFault> fault = known_fault_of(pin_);
    if (!fault) {
      return false;
    }
    const bool lacks_configure =
        fault->is_snapshot && pin_.runs_configure && pin_.bootstrap.empty();
    std::string remedy = fault->replacement.empty() ? fault->advice : "pin " + fault->replacement;
    if (fault->is_on_mirror) {
      remedy = format("for the mirror, pin a copy of {}", fault->replacement);
    }
    if (fault->is_snapshot) {
      remedy +=
          pin_.bootstrap.empty() ? " with its hash" : " with its hash, and drop the autogen step";
    }
    report({fault->is_snapshot ? Cause::archive_not_bootstrapped : Cause::known_bad_pin,
            fault->breaks || lacks_configure ? severity_of_loss(pin_) : Severity::warning,
            fault->problem, "known from " + fault->source, remedy});
    return true;
  }

  void check_snapshot() {
    if (snapshot_ && !pin_.bootstrap.empty()) {
      report({Cause::archive_not_bootstrapped, Severity::warning,
              "is a snapshot of a repository, whose build depends on each machine's autotools",
              format("it is bootstrapped by {}", pin_.bootstrap),
              "pin the project's release archive, which has a configure script"});
    }
    if (snapshot_ && !pin_.hash.text.empty()) {
      report({Cause::unstable_archive, Severity::note,
              "is an archive that is generated on demand, so its hash may change"});
    }
  }

  void check_revision() {
    if (pin_.kind == Pin::Kind::git && pin_.revision.text.empty()) {
      report({Cause::moving_pin, Severity::warning, "has no GIT_TAG, so it follows a branch"});
    } else if (contains_text(url_.path, "/releases/latest/")) {
      report({Cause::moving_pin, Severity::warning, "follows the latest release"});
    } else if (const std::string revision = snapshot_.value_or(pin_.revision.text);
               !revision.empty() && is_resolved(revision)) {
      const BranchLikeness likeness = branch_likeness(revision);
      if (likeness != BranchLikeness::unlikely) {
        report({Cause::moving_pin, Severity::warning,
                likeness == BranchLikeness::certain
                    ? format("follows the branch {}", revision)
                    : format("names {}, which looks like a branch", revision)});
      }
    }
  }

  void check_hash() {
    const std::string& digits = pin_.hash.text;
    if (pin_.is_repository() || !is_resolved(digits) || !is_resolved(pin_.algorithm)) {
      return;
    }
    if (digits.empty()) {
      if (!url_.scheme.empty()) {
        report({Cause::missing_hash, Severity::warning, "has no hash"});
      }
      return;
    }
    const std::optional<std::string> sample = digest(pin_.algorithm, "");
    if (!sample || sample->size() != digits.size() ||
        digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
      report({Cause::checksum_mismatch, Severity::error, "has an invalid hash",
              sample ? format("a {} hash has {} hexadecimal digits, but {} does not",
                              pin_.algorithm, sample->size(), digits)
                     : "it does not start with an algorithm that CMake knows, such as SHA256=",
              "copy the hash again from the project's release"});
    } else if (is_weak_algorithm(pin_.algorithm)) {
      report(
          {Cause::weak_hash, Severity::note, format("has only a weak hash, {}", pin_.algorithm)});
    }
  }

  void check_connection() {
    if (is_loopback(url_.host) || findings_.has(pin_, Cause::known_bad_pin)) {
      return;
    }
    const bool is_verified =
        pin_.is_repository() ? pin_.kind == Pin::Kind::submodule || is_commit_id(pin_.revision.text)
                             : !pin_.hash.text.empty();
    const Severity severity = is_verified ? Severity::note : Severity::warning;
    if (contains(Strings{"http", "ftp", "git"}, url_.scheme)) {
      report({Cause::insecure_url, severity, "is fetched over plain " + url_.scheme});
    } else if (pin_.skips_certificate_check) {
      report({Cause::insecure_url, severity, "is fetched without checking the certificate", "",
              "turn the certificate check on"});
    }
    if (url_.scheme == "ssh" || is_private_host(url_.host)) {
      report({Cause::private_origin, Severity::warning,
              url_.scheme == "ssh" ? "needs an SSH key" : "is on a private network"});
    }
  }

  void check_version() {
    const std::string found = version_in_origin(pin_);
    const std::string spelt = replace_all(pin_.url.text + ' ' + pin_.revision.text, "_", ".");
    const bool is_in_folder = contains_text(spelt, format("{}/", pin_.version));
    if (is_resolved(pin_.version) && !versions_agree(pin_.version, found) && !is_in_folder &&
        !contains_text(spelt, format("-{}.", pin_.version))) {
      report({Cause::pin_version_mismatch, Severity::warning,
              format("is declared as {} and fetches {}", pin_.version, found)});
    }
  }

  const Pin& pin_;
  Url url_;
  std::optional<std::string> snapshot_;
  PinFindings& findings_;
};

/// Versions that differ by an option that chooses no mirror may well be meant to.
bool are_mirrors(const Pin& left, const Pin& right) {
  static const Pattern mirror_word("(?i)mirror|gitee|gitcode|china|aliyun|tsinghua|huaweicloud");
  Strings deciding;
  Guard all_else = right.guard;
  for (const Answer& answer : left.guard) {
    if (contains(right.guard, answer.opposite())) {
      deciding.push_back(answer.question->text);
      std::erase(all_else, answer.opposite());
    } else {
      all_else.push_back(answer);
    }
  }
  if (deciding.empty()) {
    return left.declared == right.declared && left.guard == right.guard && left.has_other_urls;
  }
  const std::string hosts = Url(left.url.text).host + ' ' + Url(right.url.text).host;
  const bool hosts_differ = Url(left.url.text).host != Url(right.url.text).host;
  return deciding.size() == 1 && can_hold(all_else) &&
         (mirror_word.found_in(deciding.front()) || (hosts_differ && mirror_word.found_in(hosts)));
}

void compare_namesakes(const std::vector<const Pin*>& pins, PinFindings& findings) {
  Strings versions;
  std::ranges::for_each(pins, [&](const Pin* pin) { versions.push_back(version_in_origin(*pin)); });
  for (std::size_t i = 0; i < pins.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!versions_agree(versions[j], versions[i]) && are_mirrors(*pins[j], *pins[i])) {
        const PinFindings::Fault fault{
            Cause::mirror_mismatch, Severity::warning,
            format("is {} from one mirror and {} from another", versions[j], versions[i])};
        Pin second = *pins[i];
        second.name = pins[j]->name;
        findings.report(*pins[j], fault);
        findings.report(second, fault);
      }
    }
  }
}

}  // namespace

void judge_pins(const Pins& pins, PinFindings& findings) {
  for (const Pin& pin : pins) {
    PinJudge(pin, findings).judge();
  }
}

void compare_mirrors(const Pins& pins, PinFindings& findings) {
  constexpr std::size_t most_compared = 64;
  std::map<std::pair<std::string, std::string>, std::vector<const Pin*>> namesakes;
  for (const Pin& pin : pins) {
    // A download is named after its file, which changes with the version.
    const std::string name =
        pin.kind == Pin::Kind::file ? std::to_string(pin.declared.line) : pin.name;
    if (auto& group = namesakes[{pin.declared.file->name, name}]; group.size() < most_compared) {
      group.push_back(&pin);
    }
  }
  for (const auto& [name, group] : namesakes) {
    compare_namesakes(group, findings);
  }
}

}  // namespace underpin
