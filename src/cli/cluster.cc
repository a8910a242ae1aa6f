#include "report/cluster.h"

#include "cli/commands.h"
#include "cli/parser.h"
#include "cli/probe_limit.h"
#include "report/findings.h"

namespace underpin {
namespace {

class ClusterCommand : public Command {
 public:
  Usage usage() override {
    return {.name = "cluster",
            .summary =
                "Run doctor, why, verify or snapshot on many nodes, and show the nodes that differ",
            .examples = {"underpin cluster -- doctor",
                         "underpin cluster --nodes 'gpu[001-128]' -- why ./train",
                         "underpin cluster --engine-option=--gres=gpu:8 -- verify cuda mpi",
                         "underpin cluster --engine clush --nodes @all --save today -- snapshot"},
            .options =
                {{"-w,--nodes", "By default, the nodes of this Slurm job, or else all Slurm nodes",
                  &nodes_, "NODESET"},
                 {"--engine", "By default, Slurm if it is installed", &engine_, "slurm|clush"},
                 {"--engine-option", "One more argument for salloc or clush", &engine_options_,
                  "OPTION"},
                 {"--timeout", format("The time limit for each node; the default is {}", seconds_),
                  &seconds_, "SECONDS"},
                 {"--copy-to",
                  "A local folder on each node for a copy of underpin; the default is /tmp",
                  &copy_folder_, "DIR"},
                 {"--save", "With doctor or snapshot: write DIR/NODE.json", &save_folder_, "DIR"},
                 {"--from", "Group the snapshots DIR/NODE.json, without contacting any node",
                  &from_, "DIR"},
                 {"-a,--all", "List every group, difference and finding", &all_},
                 {"--answer-as", "For internal use on a node", &tag_, "TAG"}},
            .wrapped_command = &command_,
            .needs_command = false};
  }

  int run(const Context& context) override {
    const Prober prober = ProbeLimit(seconds_).prober(context.environment);
    if (from_.empty() == command_.empty()) {
      throw Error(
          "cluster takes either `-- SUBCOMMAND` or --from DIR; for example, `underpin cluster -- "
          "doctor`");
    }
    if (!from_.empty() && !(nodes_ + engine_ + save_folder_).empty()) {
      throw Error("--from only reads files, so it cannot be used with --nodes, --engine or --save");
    }
    if (from_.empty() && !check_subcommand(context)) {
      return exit_ok;
    }
    if (!tag_.empty()) {
      const NodeReport report = answer_as_node(command_, !save_folder_.empty(), prober);
      write_to(Stream::output, frame_message(serialise_report(report), tag_));
      return exit_ok;
    }
    const ClusterSurvey survey =
        from_.empty() ? ask_nodes(prober) : ClusterSurvey{group_snapshots_in(from_)};
    if (context.json) {
      print_json(survey_findings(survey), survey_json(survey));
    } else {
      print_survey(Console(Stream::output, context.environment), survey, all_);
    }
    const bool has_job_failed = survey.mpi_job && has_error(survey.mpi_job->findings);
    return survey.nodes.is_healthy() && !has_job_failed ? exit_ok : exit_failure_found;
  }

 private:
  /// A mistake is told once, here, and not by every node. False once help has been printed.
  bool check_subcommand(Context context) const {
    const std::string& name = command_.front();
    Commands allowed;
    for (const auto make :
         {make_doctor_command, make_why_command, make_verify_command, make_snapshot_command}) {
      allowed.push_back(make());
    }
    if (std::ranges::none_of(allowed, [&](const auto& one) { return one->usage().name == name; })) {
      throw Error(format("cluster runs doctor, why, verify or snapshot, not `{}`", name));
    }
    if (parse_arguments(allowed, command_, context) == nullptr) {
      return false;
    }
    const bool takes_snapshot = name == "doctor" || name == "snapshot";
    for (const std::string& word : command_) {
      const std::string option = word.substr(0, word.find('='));
      const bool only_looks =
          option == "--for" || option == "--timeout" ||
          (name == "snapshot" && (option == "--import" || option == "--python"));
      if (option == "--json" || (takes_snapshot && word.starts_with('-') && !only_looks)) {
        throw Error(format("`{} {}` cannot be used with cluster; see `underpin cluster --help`",
                           name, option));
      }
    }
    if (!save_folder_.empty() && !takes_snapshot) {
      throw Error("--save can only be used with doctor or snapshot");
    }
    return true;
  }

  ClusterSurvey ask_nodes(const Prober& prober) const {
    if (!copy_folder_.starts_with('/')) {
      throw Error("--copy-to takes an absolute path");
    }
    const auto engine = make_engine(engine_, engine_options_, prober.environment());
    const Strings nodes = engine->expand(nodes_);
    if (nodes.empty()) {
      throw Error("the node set is empty; write nodes as gpu[001-126,130],login1");
    }
    const bool runs_mpi_job =
        command_.front() == "verify" &&
        std::ranges::any_of(command_, [](const auto& word) { return lower_case(word) == "mpi"; });
    return survey_cluster({nodes, command_, copy_folder_, save_folder_, runs_mpi_job}, *engine,
                          prober);
  }

  Strings command_;
  std::string nodes_;
  std::string engine_;
  Strings engine_options_;
  int seconds_ = 180;
  std::string copy_folder_ = "/tmp";
  std::string save_folder_;
  std::string from_;
  std::string tag_;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_cluster_command() { return std::make_unique<ClusterCommand>(); }

}  // namespace underpin
