#include "cluster/survey.h"

#include "base/escape.h"
#include "cluster/mpi_job.h"
#include "cluster/node_set.h"
#include "cluster/round.h"
#include "snapshot/finding_layout.h"
#include "system/hash.h"
#include "system/identity.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

/// What a node has for a roll call, and beyond the user's limit for starting and ending.
constexpr std::chrono::seconds engine_allowance{30};

class Surveyor {
 public:
  Surveyor(const SurveyRequest& request, Engine& engine, const Prober& prober)
      : request_(request), engine_(engine), prober_(prober), mask_(prober.environment()) {}

  ClusterSurvey run() && {
    call_roll();
    ask();
    ClusterSurvey survey{std::move(grouper_).finish(), lacking_.size()};
    if (request_.runs_mpi_job) {
      survey.mpi_job = run_mpi_job(survey.nodes.answered(), request_.copy_folder, engine_, prober_);
      survey.mpi_job->summary = mask_(survey.mpi_job->summary);
      survey.mpi_job->findings = codec::masked(survey.mpi_job->findings, mask_);
    }
    return survey;
  }

 private:
  /// A short first round, so that a dead node costs little. It also finds who needs a copy.
  void call_roll() {
    Round round(request_.nodes, tag_, [&](const std::string& node, const std::string& message) {
      present_.push_back(node);
      if (message != "has") {
        lacking_.push_back(node);
      }
      return true;
    });
    // The copy and the question; for MPI also a build, a copy and three launches.
    const int steps = request_.runs_mpi_job ? 7 : 2;
    engine_.reserve(request_.nodes, (steps * prober_.limit()) + (4 * engine_allowance), round);
    const auto say = [&](std::string_view word) {
      const std::string message = frame_message(word, tag_);
      const auto lines = words(message);
      return "printf '%s\\n' " + shell_join({lines.begin(), lines.end()});
    };
    if (const Strings nodes = round.awaited(); !nodes.empty()) {
      engine_.run(
          nodes, format("if {}; then {}; else {}; fi", sees_executable(), say("has"), say("lacks")),
          std::min(prober_.limit(), engine_allowance), round);
    }
    count_silent(round);
  }

  void ask() {
    Round round(present_, tag_, [&](const std::string& node, const std::string& message) {
      std::optional<NodeReport> report = parse_report(message);
      if (report && !report->snapshot.empty()) {
        write_file(request_.save_folder / (node + ".json"), report->snapshot);
      }
      if (report) {
        grouper_.add(node, std::move(*report));
      }
      return report.has_value();
    });
    const fs::path copy = request_.copy_folder / ("underpin-" + random_word());
    if (!lacking_.empty()) {
      send_copies(copy, round);
    }
    Strings command = {"cluster", "--answer-as", tag_, "--timeout",
                       std::to_string(prober_.limit().count())};
    if (!request_.save_folder.empty()) {
      command.insert(command.end(), {"--save", "-"});
    }
    command.emplace_back("--");
    command.insert(command.end(), request_.command.begin(), request_.command.end());
    // A copy is removed before it runs, so that none is left if the node then hangs.
    const std::string script = format(
        "if [ -f {0} ]; then exec 9<{0}; rm -f {0}; exec /proc/self/fd/9 {1}; "
        "elif {2}; then exec {3} {1}; else echo underpin could not be copied to {0}; exit 1; fi",
        shell_quote(copy.native()), shell_join(command), sees_executable(),
        shell_quote(executable_.native()));
    if (const Strings nodes = round.awaited(); !nodes.empty()) {
      engine_.run(nodes, script, prober_.limit() + engine_allowance, round);
    }
    count_silent(round);
  }

  /// A copy that is cut short, or that cannot run, is taken away again.
  void send_copies(const fs::path& copy, Round& round) {
    engine_.copy(lacking_, executable_, copy, prober_.limit() + engine_allowance, round);
    const std::map<std::string, Silence> silences = round.silences();
    Strings failed = lacking_;
    std::erase_if(failed, [&](const std::string& node) {
      return silences.at(node).kind != Silence::Kind::failed;
    });
    if (!failed.empty()) {
      Round unheard({}, tag_, nullptr);
      engine_.run(failed, format("rm -f {}*", shell_quote(copy.native())), engine_allowance,
                  unheard);
    }
  }

  /// A shell condition. Another version under the same name does not count.
  std::string sees_executable() const {
    return format("[ -x {0} ] && sha256sum <{0} | grep -q {1}", shell_quote(executable_.native()),
                  checksum_);
  }

  void count_silent(const Round& round) {
    for (const auto& [node, why] : round.silences()) {
      grouper_.add(node, Silence{why.kind, mask_(why.detail)});
    }
  }

  const SurveyRequest& request_;
  Engine& engine_;
  const Prober& prober_;
  Masker mask_;
  std::string tag_ = "underpin-" + random_word();
  fs::path executable_ = real_path(own_executable);
  std::string checksum_ = sha256(MappedFile(own_executable).bytes());
  Strings present_;
  Strings lacking_;
  NodeGrouper grouper_;
};

}  // namespace

ClusterSurvey survey_cluster(const SurveyRequest& request, Engine& engine, const Prober& prober) {
  if (!request.save_folder.empty()) {
    make_folders(request.save_folder);
  }
  return Surveyor(request, engine, prober).run();
}

Findings survey_findings(const ClusterSurvey& survey) {
  Findings findings;
  std::vector<Strings> nodes;
  std::map<std::string, std::size_t> index_of;
  for (const NodeGroup& group : survey.nodes.groups) {
    for (const Finding& finding : group.report.findings) {
      const auto [entry, is_new] = index_of.try_emplace(finding.summary, findings.size());
      if (is_new) {
        findings.push_back(finding);
        nodes.emplace_back();
      }
      std::ranges::copy(group.nodes, std::back_inserter(nodes[entry->second]));
    }
  }
  for (std::size_t index = 0; index < findings.size(); ++index) {
    auto& evidence = findings[index].evidence;
    evidence.insert(evidence.begin(), {"on " + fold_nodes(nodes[index])});
  }
  if (survey.mpi_job) {
    add_findings(findings, survey.mpi_job->findings);
  }
  sort_by_severity(findings);
  return findings;
}

}  // namespace underpin
