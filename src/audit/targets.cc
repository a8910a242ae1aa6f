#include "audit/targets.h"

#include "audit/pin_findings.h"
#include "base/pattern.h"
#include "knowledge/causes.h"
#include "pins/manifest.h"

namespace underpin {
namespace {

constexpr std::size_t most_places_shown = 3;

using Mentions = std::vector<const TargetMention*>;

std::string namespace_of(const std::string& target) { return target.substr(0, target.find("::")); }

bool asks_for_target(const Guard& guard) {
  return std::ranges::any_of(
      guard, [](const Answer& answer) { return contains_text(answer.question->text, "TARGET "); });
}

/// Shell patterns for the targets that `sync` defines, or whose names are partly unknown.
Strings patterns_of_other_targets(const Survey& survey, const ProjectFiles& files) {
  Strings patterns;
  for (const TargetMention& definition : survey.definitions) {
    if (const std::string& name = definition.target; !is_resolved(name)) {
      append_once(patterns,
                  name.substr(0, name.find('$')) + '*' + name.substr(name.rfind('}') + 1));
    }
  }
  for (const ProjectFile& file : files.all()) {
    if (file.path.filename() != "underpin.toml") {
      continue;
    }
    const Manifest manifest = Manifest::parse(file.text, file.path);
    for (const Recipe& recipe : manifest.recipes) {
      patterns.push_back(format("{}::{}", manifest.cmake_namespace, recipe.name));
      for (const std::string& library : recipe.libraries) {
        patterns.push_back(format("{}::{}", manifest.cmake_namespace, link_name_of(library)));
      }
    }
  }
  return patterns;
}

class TargetJudge {
 public:
  TargetJudge(const Survey& survey, const ProjectFiles& files)
      : survey_(survey), other_targets_(patterns_of_other_targets(survey, files)) {
    for (const TargetMention& definition : survey.definitions) {
      definitions_[definition.target].push_back(&definition);
      // `if(NOT TARGET x::y) add_library(x::y ...)` fills a gap in someone else's namespace.
      if (definition.is_reached && !asks_for_target(definition.guard)) {
        own_namespaces_.insert(namespace_of(definition.target));
      }
    }
  }

  std::optional<Finding> judge(const std::string& target, Mentions links) const {
    const std::string space = namespace_of(target);
    const bool is_project = survey_.projects.contains(lower_case(space));
    const bool is_certain = is_project || !survey_.reads_other_code;
    if ((!is_certain && !own_namespaces_.contains(space)) || may_come_from_elsewhere(target)) {
      return std::nullopt;
    }
    const auto defined = definitions_.find(target);
    const auto truth = [](const TargetMention* mention) { return mention->by_default; };
    std::ranges::stable_sort(links, std::greater(), truth);
    if (defined == definitions_.end()) {
      return describe(target, links, is_certain && !survey_.lacks_own_code,
                      "is linked, and no branch defines it");
    }
    if (!survey_.reads_other_code &&
        std::ranges::none_of(defined->second, &TargetMention::is_reached)) {
      Finding finding = describe(target, links, is_certain,
                                 "is linked, and the file that defines it is never read");
      finding.evidence.push_back(evidence_at(defined->second.front()->place, "defined here", {}));
      return finding;
    }
    if (links.front()->by_default != Truth::yes ||
        std::ranges::count(defined->second, Truth::no, truth) != std::ssize(defined->second)) {
      return std::nullopt;
    }
    Finding finding =
        describe(target, links, is_certain, "is linked, and plain `cmake` does not define it");
    add_definitions(finding, defined->second);
    return finding;
  }

 private:
  bool may_come_from_elsewhere(const std::string& target) const {
    const std::string space = lower_case(namespace_of(target));
    const auto is_its_package = [&](const std::string& name) { return name == space; };
    const auto fits = [&](const std::string& pattern) { return matches_glob(pattern, target); };
    return std::ranges::any_of(survey_.packages, is_its_package) ||
           std::ranges::any_of(other_targets_, fits);
  }

  static Finding describe(const std::string& target, const Mentions& links, bool is_certain,
                          std::string_view problem) {
    const CauseManual& manual = manual_of(Cause::missing_target);
    Finding finding{
        .cause = Cause::missing_target,
        .subject = target,
        .severity = is_certain ? Severity::error : Severity::warning,
        .summary = format("the CMake target {} {}", target, problem),
        .remedies = {{"correct the name, or add the find_package or include that defines it"}},
        .avoid = manual.cautions()};
    for (const TargetMention* link :
         std::span(links).first(std::min(links.size(), most_places_shown))) {
      finding.evidence.push_back(evidence_at(link->place, "linked here", link->guard));
    }
    if (!is_certain) {
      finding.observe("CMake code outside these files may still define it");
    }
    return finding;
  }

  static void add_definitions(Finding& finding, const Mentions& definitions) {
    Strings unmet;
    for (const TargetMention* one :
         std::span(definitions).first(std::min(definitions.size(), most_places_shown))) {
      finding.evidence.push_back(evidence_at(one->place, "defined here", one->guard));
      Guard failing = one->guard;
      std::erase_if(failing,
                    [](const Answer& answer) { return by_default({answer}) != Truth::no; });
      append_once(unmet, condition_text(failing));
    }
    finding.remedies = {
        {format("configure so that {} is true; the project's own build script may do this",
                join(unmet, ", or "))},
        {"or define the target under the same conditions as the link"}};
  }

  const Survey& survey_;
  Strings other_targets_;
  std::map<std::string, Mentions> definitions_;
  std::set<std::string> own_namespaces_;
};

}  // namespace

Findings judge_targets(const Survey& survey, const ProjectFiles& files) {
  static const Pattern plain_name(R"(^[\w.+-]+::[\w:.+-]+$)");
  std::map<std::string, Mentions> links;
  for (const TargetMention& link : survey.links) {
    if (link.is_reached && plain_name.found_in(link.target) && !asks_for_target(link.guard)) {
      links[link.target].push_back(&link);
    }
  }
  const TargetJudge judge(survey, files);
  Findings findings;
  for (const auto& [target, mentions] : links) {
    if (std::optional<Finding> finding = judge.judge(target, mentions)) {
      findings.push_back(std::move(*finding));
    }
  }
  return findings;
}

}  // namespace underpin
