#include "snapshot/differences.h"

#include "doctor/doctor.h"

namespace underpin {
namespace {

constexpr int least_high_weight = 70;
constexpr int least_medium_weight = 40;
constexpr int slight_weight = 15;

/// How a topic is told and weighed. The weights are a judgement, not a measurement: what is known
/// to fail comes first, then what the targets load, then what they might.
struct TopicRule {
  Topic topic;
  std::string_view present;
  std::string_view absent;
  int of_value;
  int of_absence;
  int of_detail = slight_weight;
  /// Versions that agree in so many numbers are compatible. 0 if the value is no version.
  std::size_t telling_numbers = 0;
};

constexpr auto topic_rules = std::to_array<TopicRule>({
    {Topic::architecture, "has the {value} architecture", "has an unknown architecture", 100, 20},
    {Topic::distribution, "runs {value}", "runs an unknown distribution", 50, 20},
    {Topic::glibc, "has glibc {value}", "has no glibc", 74, 92},
    {Topic::kernel, "runs Linux {value}", "runs an unknown kernel", 25, 10, 10, 2},
    {Topic::cpu_level, "has an {value} CPU", "has no x86-64 CPU", 52, 10},
    {Topic::tool, "has {name} {value}", "has no {name} on PATH", 60, 62, 30, 2},
    {Topic::cxx_runtime, "has {name} up to {value}", "has no {name}", 72, 45, 30},
    {Topic::driver, "has {name} {value}", "has no {name}", 76, 84, 20},
    {Topic::gpus, "has {value}", "has no usable GPU", 75, 83},
    {Topic::cuda, "has {name} {value}", "has no {name}", 73, 73, 30, 2},
    {Topic::mpi, "has an {name} of {value}", "has no {name}", 78, 71, 55},
    {Topic::supply, "has the {name} {value}", "lacks the {name}", 35, 38, 10, 2},
    {Topic::module, "has the {name} {value}", "lacks the {name}", 50, 42, 10, 2},
    {Topic::variable, "has {name}={value}", "has no {name}", 48, 48},
    {Topic::search_entry, "has {name}", "lacks {name}", 46, 46},
    {Topic::search_order, "has {name} in the order {value}", "has no {name}", 41, 0},
    {Topic::limit, "limits {name} to {value}", "has no limit on {name}", 43, 43},
    {Topic::size, "has {value} {name}", "has an unknown amount {name}", 22, 10},
    {Topic::target, "{value} {name}", "has no answer for {name}", 90, 65, 64},
    {Topic::library, "loads {name} from {value}", "does not load {name}", 88, 33, 68},
    {Topic::check, "{value} the {name} check", "did not run the {name} check", 91, 65},
    {Topic::error, "has error{name}", "does not have that error", 0, 94},
    {Topic::warning, "has warning{name}", "does not have that warning", 0, 54},
});

const TopicRule& rule_for(Topic topic) {
  return *std::ranges::find(topic_rules, topic, &TopicRule::topic);
}

/// The name and the value are foreign text, so what they hold is never taken for a placeholder.
std::string fill_phrase(std::string_view pattern, const Fact& fact) {
  std::string text;
  for (const std::string_view piece : split(pattern, "{}")) {
    if (piece == "name") {
      text += fact.name;
    } else {
      text += piece == "value" ? fact.value : piece;
    }
  }
  return std::string(trim(text));
}

bool is_missing_library(const Fact& fact) {
  return fact.topic == Topic::library && fact.value.empty();
}

bool are_compatible(const Fact& first, const Fact& second) {
  auto ours = split(first.value, ".-");
  auto theirs = split(second.value, ".-");
  const std::size_t telling = rule_for(first.topic).telling_numbers;
  ours.resize(telling);
  theirs.resize(telling);
  return telling > 0 && ours == theirs;
}

/// Two lists of different entries are told by those entries.
bool is_reordering(const Fact& first, const Fact& second) {
  auto ours = split(first.value, ":");
  auto theirs = split(second.value, ":");
  std::ranges::sort(ours);
  std::ranges::sort(theirs);
  return ours == theirs;
}

/// 0 for facts that do not differ in a way worth telling.
int weight_of_change(const Fact& first, const Fact& second) {
  const TopicRule& rule = rule_for(first.topic);
  if (first.value == second.value) {
    return first.detail == second.detail ? 0 : rule.of_detail;
  }
  if (first.topic == Topic::search_order && !is_reordering(first, second)) {
    return 0;
  }
  if (is_missing_library(first) || is_missing_library(second)) {
    return 96;
  }
  const bool is_same_build = first.topic == Topic::library && first.detail == second.detail &&
                             !contains_text(first.detail, "no build ID");
  return is_same_build || are_compatible(first, second) ? slight_weight : rule.of_value;
}

int weight_of_absence(const Fact& present) {
  // Every user has a PATH of their own, and what it selects is compared anyway.
  if (present.topic == Topic::search_entry && present.name.ends_with(" in PATH")) {
    return slight_weight;
  }
  return present.name == "LD_PRELOAD" ? 80 : rule_for(present.topic).of_absence;
}

void keep_what_both_asked(Snapshot& snapshot, const Snapshot& other) {
  const auto was_not_sought = [&](const InstalledItem& one) {
    return one.kind != Prerequisite::Kind::component &&
           !other.supplies.has_sought(search_key(one.kind, one.name));
  };
  std::erase_if(snapshot.supplies.installed, was_not_sought);
  for (PythonSurvey& survey : snapshot.supplies.pythons) {
    std::erase_if(survey.search.installed, was_not_sought);
  }
  if (other.question.targets.empty() && other.question.imports.empty()) {
    snapshot.targets.clear();
    snapshot.load_findings.clear();
  }
  if (snapshot.question.project != other.question.project) {
    snapshot.machine_findings = judge_machine(snapshot.machine);
  }
}

}  // namespace

Risk Difference::risk() const {
  if (weight >= least_high_weight) {
    return Risk::high;
  }
  return weight >= least_medium_weight ? Risk::medium : Risk::low;
}

std::string phrase_of(const Fact& fact) {
  if (is_missing_library(fact)) {
    return "cannot find " + fact.name;
  }
  if (fact.topic == Topic::error || fact.topic == Topic::warning) {
    return format("has {}{}: {}", topic_names.of(fact.topic),
                  fact.name.substr(0, fact.name.find(' ')), fact.remark);
  }
  const std::string& aside = fact.detail.empty() ? fact.remark : fact.detail;
  return fill_phrase(rule_for(fact.topic).present, fact) +
         (aside.empty() ? "" : format(" ({})", aside));
}

Differences compare_facts(const Facts& first, const Facts& second) {
  Differences found;
  const auto absence = [](const Fact& fact) {
    return fill_phrase(rule_for(fact.topic).absent, fact);
  };
  auto ours = first.begin();
  auto theirs = second.begin();
  while (ours != first.end() || theirs != second.end()) {
    if (theirs == second.end() || (ours != first.end() && ours->key() < theirs->key())) {
      found.push_back(
          {ours->topic, ours->name, weight_of_absence(*ours), phrase_of(*ours), absence(*ours)});
      ++ours;
    } else if (ours == first.end() || theirs->key() < ours->key()) {
      found.push_back({theirs->topic, theirs->name, weight_of_absence(*theirs), absence(*theirs),
                       phrase_of(*theirs)});
      ++theirs;
    } else {
      if (const int weight = weight_of_change(*ours, *theirs); weight > 0) {
        found.push_back({ours->topic, ours->name, weight, phrase_of(*ours), phrase_of(*theirs)});
      }
      ++ours;
      ++theirs;
    }
  }
  std::erase_if(found, [](const Difference& one) { return one.weight == 0; });
  std::ranges::stable_sort(found, std::greater(), &Difference::weight);
  return found;
}

Differences compare_snapshots(Snapshot first, Snapshot second) {
  keep_what_both_asked(first, second);
  keep_what_both_asked(second, first);
  return compare_facts(facts_of(first), facts_of(second));
}

bool any_matters(const Differences& differences) {
  return !differences.empty() && differences.front().risk() != Risk::low;
}

}  // namespace underpin
