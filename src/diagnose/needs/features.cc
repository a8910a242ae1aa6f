#include "diagnose/needs/features.h"

#include "base/pattern.h"
#include "builds/declared.h"
#include "diagnose/needs/absence.h"
#include "diagnose/needs/names.h"
#include "knowledge/providers.h"
#include "machine/places.h"

namespace underpin {
namespace {

bool is_same_name(const std::string& one, const std::string& other) {
  return stem_of(one) == stem_of(other) || stem_of(one) == stem_of(other + ".0") ||
         bare_stem_of(one) == stem_of(other) || stem_of(one) == bare_stem_of(other);
}

Strings names_of(const Miss& miss) {
  Strings names = names_of(miss.need);
  if (!miss.variable.empty()) {
    names.push_back(miss.variable.substr(0, miss.variable.find('_')));
  }
  return names;
}

/// Loose, so that the name of the package can decide: zlib is -lz, and cares is ares.h.
bool may_be_for(const Miss& miss, const Feature& feature) {
  return std::ranges::any_of(
      names_of(miss), [wanted = bare_stem_of(feature.name)](const std::string& name) {
        const std::string stem = bare_stem_of(name);
        return !stem.empty() && (stem.ends_with(wanted) || stem.starts_with(wanted) ||
                                 wanted.starts_with(stem) || wanted.ends_with(stem));
      });
}

bool is_for(const Absence& absence, const Feature& feature) {
  return is_same_name(absence.package, feature.name) ||
         std::ranges::any_of(names_of(absence.miss), [&](const std::string& name) {
           return is_same_name(name, feature.name);
         });
}

/// A build tries lua5.4.pc, and is content with lua5.3.pc or with -llua. One that has a library
/// may also look for its program, to run tests.
bool has_other_form(const Need& need, const Feature& feature, const Failure& run) {
  using enum Need::Kind;
  const Strings stems = {bare_stem_of(feature.name), bare_stem_of(names_of(need).front())};
  for (const Need::Kind kind :
       {pkg_config, link_library, need.kind == program ? program : pkg_config}) {
    for (const fs::path& folder : searched_folders(kind, run.environment)) {
      if (std::ranges::any_of(list_folder(folder), [&](const std::string& name) {
            return (kind == program || name.ends_with(".pc") || name.ends_with(".so")) &&
                   contains(stems, bare_stem_of(name));
          })) {
        return true;
      }
    }
  }
  return false;
}

std::vector<Feature> features_of(const Failure& run) {
  std::vector<Feature> features = BuildOptions(run.words()).features();
  std::erase_if(features,
                [](const Feature& one) { return is_everyday_word(bare_stem_of(one.name)); });
  return features;
}

/// The first that a package has, or else the first.
std::optional<Absence> absence_behind(const Feature& feature, const Failure& run) {
  Absences absences = find_absences(run, [&](const Miss& miss) {
    return may_be_for(miss, feature) && !has_other_form(miss.need, feature, run);
  });
  std::erase_if(absences, [&](const Absence& one) { return !is_for(one, feature); });
  std::ranges::stable_partition(absences, [](const Absence& one) { return !one.package.empty(); });
  return absences.empty() ? std::nullopt : std::optional(absences.front());
}

/// For a run that did not get as far as the search, or had no pkg-config to make it.
std::optional<Need> declared_for(const Feature& feature, const Declarations& declared,
                                 const Failure& run) {
  const auto found = std::ranges::find_if(declared, [&](const Declared& one) {
    return (is_same_name(one.need.name, feature.name) || is_same_name(one.title, feature.name)) &&
           is_absent(one.need, run) && !has_other_form(one.need, feature, run) &&
           !run.packages().package_with(one.need).empty();
  });
  return found == declared.end() ? std::nullopt : std::optional(found->need);
}

std::optional<Absence> absence_for_want_of_pkg_config(const Feature& feature, const Failure& run) {
  const Need tool{Need::Kind::program, "pkg-config"};
  const auto miss =
      std::ranges::find_if(run.misses, [&](const Miss& one) { return one.is_for(tool); });
  if (miss == run.misses.end() || !is_absent(tool, run)) {
    return std::nullopt;
  }
  const std::optional<Need> need = declared_for(feature, declared_for_command(run.words()), run);
  return need && need->kind == Need::Kind::pkg_config
             ? std::optional(Absence{{*need, miss->program}, run.packages().package_with(*need)})
             : std::nullopt;
}

}  // namespace

bool asks_for_features(const Failure& run) { return !features_of(run).empty(); }

Findings find_dropped_features(const Failure& run) {
  Findings findings;
  try {
    for (const Feature& feature : features_of(run)) {
      std::optional<Absence> absence = absence_behind(feature, run);
      absence = absence ? absence : absence_for_want_of_pkg_config(feature, run);
      if (!absence) {
        continue;
      }
      Finding finding = absence->finding(run);
      finding.summary = format("`{}` asks for {}, but the build continued without {}",
                               feature.option, feature.name, absence->miss.need.label());
      if (absence->package.empty() && finding.first_action<UnpackPackage>() != nullptr) {
        finding.severity = Severity::warning;
      }
      findings.push_back(std::move(finding));
    }
  } catch (const std::runtime_error&) {  // must not cost the command its exit status
    return findings;
  }
  sort_by_severity(findings);
  return findings;
}

void add_dropped_features(Findings& findings, const Failure& failure) {
  using enum Cause;
  if (std::ranges::any_of(findings, &Finding::is_repairable) ||
      !contains(std::array{undetermined, missing_source, missing_target, missing_package,
                           undefined_reference},
                findings.front().cause)) {
    return;
  }
  for (Finding& feature : find_dropped_features(failure)) {
    if (auto* unpack = feature.first_action<UnpackPackage>();
        unpack != nullptr && feature.severity == Severity::error) {
      unpack->is_inferred = true;
      findings.push_back(std::move(feature));
    }
  }
  sort_by_severity(findings);
}

std::optional<std::string> sign_of_being_off(const Need& supplied, const LogReading& log) {
  constexpr std::size_t longest_report = 200;
  static const Pattern negative(
      R"((?i)(?:\.\.\.|:) *no\b|not (?:be )?(?:found|satisfied)|disabled|disabling|too old|required version)");
  static const Pattern nothing_built(
      R"(^make: (?:'[^\n]*' is up to date|Nothing to be done[^\n]*)\.\n$)");
  const std::string stem = bare_stem_of(names_of(supplied).front());
  std::string_view last;
  for (const std::string_view line : split(log.opening, "\n")) {
    if (line.size() <= longest_report && contains_text(lower_case(line), stem)) {
      last = line;
    }
  }
  if (nothing_built.found_in(log.ending)) {
    return std::string(trim(log.ending));
  }
  return negative.found_in(last) ? std::optional(std::string(trim(last))) : std::nullopt;
}

Needs needs_of_features(const Failure& failure) {
  const std::vector<Feature> features = features_of(failure);
  const Declarations declared =
      features.empty() ? Declarations() : declared_for_command(failure.words());
  Needs needs;
  for (const Feature& feature : features) {
    if (const auto absence = absence_behind(feature, failure);
        absence && !absence->package.empty()) {
      needs.push_back(absence->miss.need);
    } else if (const std::optional<Need> need = declared_for(feature, declared, failure)) {
      needs.push_back(*need);
    }
  }
  return needs;
}

Strings optional_packages(const Failure& run) {
  Strings packages;
  for (const Absence& absence : find_absences(run, [](const Miss& miss) {
         return miss.need.kind != Need::Kind::program && miss.need.kind != Need::Kind::library &&
                !is_routine(miss);
       })) {
    if (is_common_package(absence.package) &&
        !has_other_form(absence.miss.need, {"", absence.package}, run)) {
      append_once(packages, absence.package);
    }
  }
  std::ranges::sort(packages, {}, rank_among_common_packages);
  return packages;
}

}  // namespace underpin
