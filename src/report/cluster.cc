#include "report/cluster.h"

#include "cluster/node_set.h"
#include "doctor/doctor.h"
#include "report/checks.h"
#include "report/findings.h"
#include "report/snapshots.h"

namespace underpin {
namespace {

constexpr std::size_t most_listed_groups = 20;
constexpr std::size_t most_listed_differences = 6;

/// The subject of a sentence in the singular.
std::string each_node_of(const Strings& nodes) {
  return nodes.size() == 1 ? nodes.front() : "each of " + fold_nodes(nodes);
}

std::string_view silence_phrase(Silence::Kind kind) {
  constexpr auto phrases =
      make_names<Silence::Kind>({{Silence::Kind::down, "is down"},
                                 {Silence::Kind::unavailable, "is not available"},
                                 {Silence::Kind::hung, "hangs"},
                                 {Silence::Kind::garbled, "gave no readable answer"},
                                 {Silence::Kind::failed, "could not run it"}});
  return phrases.of(kind);
}

void print_cut(const Console& console, std::size_t total, std::size_t shown,
               std::string_view noun) {
  if (total > shown) {
    console.line(
        {"        ",
         {format("and {}; --all lists them", counted(total - shown, noun)), Style::faint}});
  }
}

void print_usual_group(const Console& console, const NodeGroup& usual) {
  console.line(
      {{fold_nodes(usual.nodes), Style::bold}, usual.nodes.size() == 1 ? " answered" : " agree"});
  const char* subject = usual.nodes.size() == 1 ? "        it " : "        each ";
  Strings skipped;
  for (const Fact& fact : usual.report.facts) {
    if (fact.topic == Topic::check && fact.value == check_results.of(Check::Result::skipped)) {
      skipped.push_back(fact.name);
    } else if (fact.topic == Topic::target || fact.topic == Topic::check) {
      console.line({subject, phrase_of(fact)});
    }
  }
  if (!skipped.empty()) {
    console.line({subject, "skipped ", join(skipped, ", ")});
  }
}

void print_odd_group(const Console& console, const NodeGroup& odd, const NodeGroup& usual,
                     bool all) {
  const std::size_t total = odd.differences.size();
  const std::size_t shown = all ? total : std::min(total, most_listed_differences);
  const bool is_many = odd.nodes.size() > 1;
  console.blank_line();
  if (is_many) {
    console.line({{fold_nodes(odd.nodes), Style::bold},
                  " match each other, but differ from the group above:"});
  }
  for (std::size_t index = 0; index < shown; ++index) {
    const Difference& one = odd.differences[index];
    print_difference(console, one.risk(), format("{} {}", odd.nodes.front(), one.first),
                     format("{} {}", usual.nodes.front(), one.second));
  }
  print_cut(console, total, shown, "more difference");
}

void print_node_groups(const Console& console, const NodeGroups& nodes, bool all) {
  const auto shown_of = [&](std::size_t total) {
    return all ? total : std::min(total, most_listed_groups);
  };
  for (std::size_t index = 0; index < shown_of(nodes.groups.size()); ++index) {
    if (index == 0) {
      print_usual_group(console, nodes.groups.front());
    } else {
      print_odd_group(console, nodes.groups[index], nodes.groups.front(), all);
    }
  }
  print_cut(console, nodes.groups.size(), shown_of(nodes.groups.size()), "more group");
  if (!nodes.groups.empty() && !nodes.silent.empty()) {
    console.blank_line();
  }
  for (std::size_t index = 0; index < shown_of(nodes.silent.size()); ++index) {
    const SilentGroup& group = nodes.silent[index];
    console.line(
        {{format("{} {}", each_node_of(group.nodes), silence_phrase(group.why.kind)), Style::error},
         ": ",
         group.why.detail});
  }
  print_cut(console, nodes.silent.size(), shown_of(nodes.silent.size()), "more silent group");
}

}  // namespace

void print_survey(const Console& console, const ClusterSurvey& survey, bool all) {
  const NodeGroups& nodes = survey.nodes;
  print_node_groups(console, nodes, all);
  if (survey.mpi_job) {
    console.blank_line();
    print_check(console, *survey.mpi_job);
  }
  Findings findings = survey_findings(survey);
  const std::size_t total = findings.size();
  findings.resize(all ? total : std::min(total, most_listed_groups));
  if (!findings.empty()) {
    console.blank_line();
    print_findings(console, findings);
    print_cut(console, total, findings.size(), "more finding");
  }
  const std::size_t answered = nodes.answered().size();
  const std::size_t usual = nodes.groups.empty() ? 0 : nodes.groups.front().nodes.size();
  console.blank_line();
  console.line({format("{}: {} the same, {} different, {} without an answer",
                       counted(answered + nodes.silent_count(), "node"), usual, answered - usual,
                       nodes.silent_count())});
}

std::vector<Json::Member> survey_json(const ClusterSurvey& survey) {
  const auto group_json = [](const NodeGroup& group) {
    return Json::object({{"nodes", fold_nodes(group.nodes)},
                         {"count", group.nodes.size()},
                         {"differences", Json::array(group.differences, difference_json)}});
  };
  const auto silent_json = [](const SilentGroup& group) {
    return Json::object({{"nodes", fold_nodes(group.nodes)},
                         {"count", group.nodes.size()},
                         {"state", silence_kinds.of(group.why.kind)},
                         {"detail", group.why.detail}});
  };
  return {{"groups", Json::array(survey.nodes.groups, group_json)},
          {"silent", Json::array(survey.nodes.silent, silent_json)},
          {"copies_sent", survey.copies},
          {"mpi_job", survey.mpi_job ? check_json(*survey.mpi_job) : Json()}};
}

}  // namespace underpin
