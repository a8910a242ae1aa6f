#include "diagnose/needs/from_misses.h"

#include "diagnose/from_log.h"
#include "diagnose/needs/suspects.h"
#include "knowledge/providers.h"
#include "machine/places.h"

namespace underpin {
namespace {

/// Whether the words of the log have already led to a file that can be had.
bool has_known_repair(const Finding& finding, const Failure& failure) {
  const auto* unpack = finding.first_action<UnpackPackage>();
  if (unpack == nullptr || !unpack->alternatives.empty()) {
    return unpack == nullptr && finding.is_repairable();
  }
  if (finding.cause == Cause::missing_package && is_everyday_word(stem_of(finding.subject))) {
    return false;  // the wrong word was taken for a name
  }
  const Need& need = unpack->need;
  // A soname may be had from an earlier release, which the lookup does not ask.
  return (need.kind == Need::Kind::library && !need.name.ends_with(".so")) ||
         !need.conda_package.empty() || !need.mpi_abi.empty() ||
         !failure.packages().package_with(need).empty();
}

/// A build that lacks a package may try to download it, or use a target that it would have brought.
/// The other causes are faults of the source or the machine, which no file mends.
bool may_be_for_want_of_a_file(Cause cause, const Failure& failure) {
  using enum Cause;
  if (cause == source_bug) {  // a setup.py raises whatever it likes
    return contains_text(failure.log.ending, "Traceback (most recent call last)");
  }
  return contains(std::array{undetermined, missing_package, missing_tool, missing_header,
                             missing_link_library, missing_library, python_module_missing,
                             dependency_version_mismatch, python_version_mismatch, tool_too_old,
                             archive_not_bootstrapped, missing_target, download_failed},
                  cause);
}

bool leaves_room_for_a_guess(Cause cause, const Failure& failure) {
  using enum Cause;
  if (cause == source_bug) {
    return contains_text(failure.log.ending, "/setuptools/");
  }
  return !contains(
      std::array{missing_library, python_module_missing, missing_target, download_failed}, cause);
}

/// The search for the very file that the finding names.
const Miss* miss_behind(const Finding& finding, const Failure& failure) {
  const auto* unpack = finding.first_action<UnpackPackage>();
  const auto miss = std::ranges::find_if(failure.misses, [&](const Miss& one) {
    return unpack != nullptr && unpack->alternatives.empty() ? one.is_for(unpack->need)
                                                             : one.need.name == finding.subject;
  });
  return miss == failure.misses.end() ? nullptr : &*miss;
}

/// Only the first way to repair a finding is shown.
void add_way(Finding& finding, Remedy remedy) {
  std::get<UnpackPackage>(remedy.action).is_fallback = finding.is_repairable();
  finding.remedies.push_back(std::move(remedy));
}

/// Those that the wording has suggested, and that no package meets.
void drop_hopeless_ways(Finding& finding, const Failure& failure) {
  const auto has_package = [&](const Need& need) {
    return !failure.packages().package_with(need).empty();
  };
  std::erase_if(finding.remedies, [&](const Remedy& remedy) {
    const auto* unpack = std::get_if<UnpackPackage>(&remedy.action);
    return unpack != nullptr && failure.packages().has_index() &&
           provider_of(unpack->need).conda.empty() && !has_package(unpack->need) &&
           std::ranges::none_of(unpack->alternatives, has_package);
  });
}

/// An error may list several things that it lacks. They come in one round.
void add_companions(Finding& finding, Suspects& suspects, const Complaint& complaint,
                    const Failure& failure) {
  Suspects taken = {suspects.front()};
  suspects.erase(suspects.begin());
  auto* unpack = finding.first_action<UnpackPackage>();
  std::erase_if(suspects, [&](const Suspect& other) {
    if (unpack == nullptr || other.in_error < Mention::by_name ||
        std::ranges::any_of(
            taken, [&](const Suspect& one) { return are_alternatives(one, other, complaint); })) {
      return false;
    }
    finding.observe(other.absence.account());
    add_companion(*unpack, other.absence.miss.need, failure);
    taken.push_back(other);
    return true;
  });
}

/// Each is tried alone, and then all at once: a script may check several things and complain once.
void add_guesses(Finding& finding, Suspects suspects, const Failure& failure) {
  constexpr std::size_t most_guesses = 4;  // each may cost a run
  suspects.resize(std::min(suspects.size(), most_guesses));
  const auto* own = finding.first_action<UnpackPackage>();
  std::optional<UnpackPackage> all = own == nullptr ? std::nullopt : std::optional(*own);
  const bool shows_them = !finding.is_repairable();
  bool has_several = false;
  for (const Suspect& suspect : suspects) {
    const Absence& absence = suspect.absence;
    Finding guess = absence.finding(failure);
    auto* unpack = guess.first_action<UnpackPackage>();
    if (unpack == nullptr || absence.package.empty()) {
      continue;
    }
    unpack->may_need_overlay = !absence.heeds_variables();
    if (shows_them) {
      finding.observe("shortly before it failed, " + absence.account());
    }
    add_way(finding,
            {format("test whether it needs {}, for {}", absence.package, absence.miss.need.label()),
             failure.fix_command(), false, *unpack});
    if (unpack->need.kind == Need::Kind::program && !suspect.is_named() &&
        unpack->need.name != "pkg-config") {
      continue;  // most programs that a script probes are optional, and it stops at once for the
                 // others
    }
    if (all) {
      add_companion(*all, unpack->need, failure);
      has_several = true;
    } else {
      all = *unpack;
    }
  }
  if (has_several) {
    add_way(finding, {.action = *all});
  }
}

/// Some builds test a path under /usr themselves. The planner then offers to show the prefix there.
void note_misses_of_prefix(Finding& finding, const Complaint& complaint, const Failure& failure) {
  const Words error(complaint.lines);
  if (!failure.moved_file.empty()) {
    finding.observe(
        format("a packaged program looked for {}, which only the project's packages have",
               failure.moved_file));
    return;
  }
  for (const Miss& miss : failure.misses) {
    const Need& need = miss.need;
    if ((error.mention_of(miss, "") < Mention::by_name && finding.cause != Cause::undetermined) ||
        need.kind == Need::Kind::python_module || Absence{miss}.heeds_variables()) {
      continue;
    }
    const Copies copies = find_copies(need, searched_folders(need.kind, failure.environment));
    const std::string path = copies.empty() ? "" : copies.front().path();
    if (const std::size_t usr = path.rfind("/usr/");
        is_in_store(path) && usr != std::string::npos) {
      finding.observe(format("{} looked for {}, which only the project's packages have",
                             miss.program, path.substr(usr)));
      return;
    }
  }
  // A script that lists a folder makes no failed call.
  const bool is_of_configuring =
      finding.cause == Cause::undetermined || finding.cause == Cause::missing_package;
  for (const fs::path& top : failure.environment.path_list("C_INCLUDE_PATH")) {
    for (const std::string& name :
         is_in_store(top) && top.native().ends_with("/usr/include") && is_of_configuring
             ? list_folder(top)
             : Strings()) {
      if (error.mention_of({{Need::Kind::header, name}}, "") >= Mention::by_name) {
        finding.observe(format(
            "the error mentions /usr/include/{}, which only the project's packages have", name));
        return;
      }
    }
  }
}

/// Otherwise its line only reports a probe, and the command went on after that.
bool is_part_of(const Complaint& complaint, const Finding& finding) {
  return Words(complaint.lines).mention_of({{Need::Kind::pkg_config, finding.subject}}, "") !=
             Mention::none ||
         std::ranges::any_of(complaint.lines, [&](const std::string& line) {
           return !finding.evidence.empty() &&
                  contains_text(finding.evidence.front().text, trim(line));
         });
}

/// Those that the log's finding quotes, if one of them names the suspect.
std::vector<Evidence> lines_naming(const Suspect& suspect, const Finding& from_log,
                                   const Complaint& complaint) {
  const auto names_it = [&](const std::string& line) {
    return Words({line}).mention_of(suspect.absence.miss, suspect.absence.package) >=
           suspect.in_error;
  };
  std::vector<Evidence> quoted = from_log.evidence;
  std::erase_if(quoted, [](const Evidence& evidence) { return !evidence.log_line; });
  const auto line = std::ranges::find_if(complaint.lines, names_it);
  if (std::ranges::any_of(quoted, names_it, &Evidence::text) || line == complaint.lines.end()) {
    return quoted;
  }
  return {{format("the error says: {}", trim(*line))}};
}

Finding named_finding(const Suspect& suspect, const Finding& from_log, const Complaint& complaint,
                      const Failure& failure) {
  Finding finding = suspect.absence.finding(failure);
  finding.follow_on_errors = from_log.follow_on_errors;
  if (from_log.cause == Cause::missing_package &&
      bare_stem_of(from_log.subject) == bare_stem_of(names_of(suspect.absence.miss.need).front())) {
    finding.cause = from_log.cause;
    finding.subject = from_log.subject;
  }
  const std::vector<Evidence> quoted = lines_naming(suspect, from_log, complaint);
  finding.evidence.insert(finding.evidence.begin(), quoted.begin(), quoted.end());
  return finding;
}

/// The package for the file that the finding's repair is for. Empty if there is none.
std::string package_behind(const Finding& finding, const Failure& failure) {
  const auto* unpack = finding.first_action<UnpackPackage>();
  return unpack == nullptr ? "" : failure.packages().package_with(unpack->need);
}

/// `is_exact` if a compiler, a linker or a shell has said which file the first finding is about.
Suspects suspects_beside(const Findings& findings, bool is_exact, const Complaint& complaint,
                         const Failure& failure) {
  const Cause cause = findings.front().cause;
  if (is_exact && (cause == Cause::missing_header || cause == Cause::missing_link_library)) {
    return {};
  }
  Suspects suspects =
      find_suspects(failure, complaint, !is_exact && leaves_room_for_a_guess(cause, failure));
  std::erase_if(suspects, [&](const Suspect& one) {  // a finding of its own already
    return one.in_error == Mention::exact &&
           std::ranges::count(findings.begin() + 1, findings.end(), one.absence.miss.need.name,
                              &Finding::subject) > 0;
  });
  return suspects;
}

void use_suspects(Finding& finding, Suspects suspects, const Complaint& complaint,
                  const Failure& failure) {
  const bool is_settled = has_known_repair(finding, failure);
  const Suspect& best = suspects.front();
  const bool is_named =
      best.is_named() && (!best.absence.package.empty() || finding.cause == Cause::undetermined);
  if (is_named && !(is_settled && is_part_of(complaint, finding))) {
    finding = named_finding(best, finding, complaint, failure);
    add_companions(finding, suspects, complaint, failure);
  } else {
    const std::string package = package_behind(finding, failure);
    std::erase_if(suspects, [&](const Suspect& one) { return one.absence.package == package; });
    if (is_settled) {
      suspects.insert(suspects.begin(), {{{finding.first_action<UnpackPackage>()->need}, package}});
      add_companions(finding, suspects, complaint, failure);
    } else if (!suspects.empty()) {
      drop_hopeless_ways(finding, failure);
    }
  }
  add_guesses(finding, suspects, failure);
}

}  // namespace

void explain_by_misses(Findings& findings, const Failure& failure) {
  Finding& first = findings.front();
  if ((failure.misses.empty() && failure.moved_file.empty()) ||
      !may_be_for_want_of_a_file(first.cause, failure)) {
    return;
  }
  const Miss* own = miss_behind(first, failure);
  const bool is_settled = has_known_repair(first, failure);
  const std::string package = is_settled ? package_behind(first, failure) : "";
  if (own != nullptr && !package.empty()) {
    first.observe(Absence{*own, package}.account());
  }
  // A configure step has its own words, which may not mean the file that they seem to.
  const bool is_exact = first.cause != Cause::missing_package && (own != nullptr || is_settled);
  if (is_settled && (is_exact || package.empty())) {
    return;
  }
  const Complaint complaint = complaint_in(failure.log.ending);
  if (Suspects suspects = suspects_beside(findings, is_exact, complaint, failure);
      !suspects.empty()) {
    use_suspects(first, std::move(suspects), complaint, failure);
  }
  if (!is_settled) {
    note_misses_of_prefix(first, complaint, failure);
  }
  for (Remedy& remedy : first.remedies) {
    if (auto* unpack = std::get_if<UnpackPackage>(&remedy.action)) {
      unpack->is_inferred = true;
    }
  }
}

}  // namespace underpin
