#include <set>
#include <thread>

#include "base/escape.h"
#include "base/pattern.h"
#include "cluster/node_set.h"
#include "cluster/slurm_nodes.h"

namespace underpin {
namespace {

constexpr std::chrono::seconds controller_patience{60};

/// Nodes of one partition that a job holds.
struct Allocation {
  std::string job;
  std::set<std::string> nodes;
  std::unique_ptr<Companion> salloc = nullptr;  ///< none for the job that underpin runs in

  Strings among(const Strings& wanted) const {
    Strings held;
    std::ranges::copy_if(wanted, std::back_inserter(held),
                         [&](const std::string& node) { return nodes.contains(node); });
    return held;
  }
};

/// Reads what `srun --label` prints, where each task first names its node.
class StepOutput {
 public:
  explicit StepOutput(NodeListener& listener) : listener_(listener) {}

  void take(std::string_view line) {
    static const Pattern labelled(R"(^ *(?P<task>\d+): (?:underpin-node (?P<node>\S+)$)?)");
    static const Pattern no_launch(
        R"(^srun: error: Task launch for \S+ failed on node (?P<node>\S+): (?P<why>.*))");
    static const Pattern no_copy(
        R"(^srun: error: REQUEST_FILE_BCAST\((?P<node>\S+)\): (?P<why>.*))");
    static const Pattern bad_exit(
        R"(^srun: error: (?P<node>[\w.-]+): tasks? [\d,-]+: (?P<why>.*))");
    if (auto task = labelled.match(line)) {
      std::string& node = node_of_task_[(*task)["task"]];
      if (node.empty()) {
        node = (*task)["node"];
      } else {
        listener_.hear(node, line.substr(line.find(':') + 2));
      }
    } else if (auto launch = no_launch.match(line)) {
      unreached.insert((*launch)["node"]);
      listener_.lose((*launch)["node"], {Silence::Kind::down, "srun: " + (*launch)["why"]});
    } else if (auto copy = no_copy.match(line)) {
      unreached.insert((*copy)["node"]);
      listener_.lose((*copy)["node"],
                     {Silence::Kind::failed, "srun cannot copy to it: " + (*copy)["why"]});
    } else if (auto ending = bad_exit.match(line)) {
      has_failed_task = true;
      listener_.lose((*ending)["node"], {Silence::Kind::failed, (*ending)["why"]});
    } else {
      last_message = line;
    }
  }

  std::set<std::string> unreached;
  bool has_failed_task = false;
  std::string last_message;

 private:
  NodeListener& listener_;
  std::map<std::string, std::string> node_of_task_;
};

/// One job for each partition, and one step of it for each round. A step fails as a whole if a node
/// has died unnoticed, so the job must outlast it for the next step to go on without that node.
class SlurmEngine : public Engine {
 public:
  SlurmEngine(Strings options, Environment environment)
      : options_(std::move(options)), environment_(std::move(environment)) {
    const auto job = environment_.get("SLURM_JOB_ID");
    if (const auto list = environment_.get("SLURM_JOB_NODELIST"); job && list) {
      const Strings nodes = expand_nodes(*list);
      allocations_.push_back({*job, {nodes.begin(), nodes.end()}});
      is_in_job_ = true;
    }
    if (is_in_job_ && !options_.empty()) {
      throw Error(
          format("--engine-option is for a new job, but this shell is already in job {}; remove "
                 "that option",
                 *job));
    }
  }
  SlurmEngine(const SlurmEngine&) = delete;
  SlurmEngine& operator=(const SlurmEngine&) = delete;

  ~SlurmEngine() override {
    while (!allocations_.empty()) {
      allocations_.pop_back();  // their signal guards nest
    }
  }

  Strings expand(const std::string& set) override {
    if (!set.empty()) {
      return expand_nodes(set);
    }
    if (is_in_job_) {
      return {allocations_.front().nodes.begin(), allocations_.front().nodes.end()};
    }
    Strings nodes;
    for (const auto& [name, node] : ask_sinfo()) {
      nodes.push_back(name);
    }
    return nodes;
  }

  void reserve(const Strings& nodes, Seconds duration, NodeListener& listener) override {
    if (is_in_job_) {
      lose_unheld(nodes, allocations_.front(), "it is not in job " + allocations_.front().job,
                  listener);
      return;
    }
    const SlurmNodes known = settled_nodes(nodes);
    std::map<std::string, Strings> by_partition;
    for (const std::string& name : nodes) {
      const auto node = known.find(name);
      if (node == known.end()) {
        listener.lose(name, {Silence::Kind::unavailable, "sinfo does not list it"});
      } else if (const auto obstacle = node->second.obstacle()) {
        listener.lose(name, *obstacle);
      } else {
        by_partition[node->second.partitions.front()].push_back(name);
      }
    }
    for (const auto& [partition, wanted] : by_partition) {
      allocate(partition, wanted, known, duration * static_cast<int>(by_partition.size()),
               listener);
    }
  }

  void run(const Strings& nodes, const std::string& script, Seconds limit,
           NodeListener& listener) override {
    const Strings arguments = {"/bin/sh", "-c",
                               "echo \"underpin-node $SLURMD_NODENAME\"; " + script};
    for (const Allocation& allocation : allocations_) {
      for (Strings left = allocation.among(nodes); !left.empty();) {
        left = run_step(allocation, left, arguments, limit, listener);
      }
    }
  }

  /// sbcast would send to the whole job, dead nodes too.
  void copy(const Strings& nodes, const fs::path& program, const fs::path& destination,
            Seconds limit, NodeListener& listener) override {
    for (const Allocation& allocation : allocations_) {
      // slurmd keeps the file of an aborted transfer open, so each new attempt takes a new name.
      std::string name = destination;
      for (Strings left = allocation.among(nodes); !left.empty(); name += '+') {
        const Strings tried = left;
        left =
            run_step(allocation, tried, {"--bcast=" + name, program, "--version"}, limit, listener);
        if (left.empty() && name != destination) {
          run(tried,
              format("mv -f {0} {1}; rm -f {1}+*", shell_quote(name),
                     shell_quote(destination.native())),
              limit, listener);
        }
      }
    }
  }

  Strings job_nodes(const Strings& nodes) const override {
    Strings most;
    for (const Allocation& allocation : allocations_) {
      if (Strings held = allocation.among(nodes); held.size() > most.size()) {
        most = std::move(held);
      }
    }
    return most;
  }

  std::vector<Launch> launches(const Strings& nodes, const fs::path& program,
                               const MpiStack& /*mpi*/) const override {
    const auto allocation = std::ranges::find_if(
        allocations_, [&](const Allocation& one) { return one.nodes.contains(nodes.front()); });
    std::vector<Launch> ways = {{step_command(*allocation, nodes, {program}), "srun"}};
    for (const std::string type : {"pmix", "pmi2"}) {
      ways.push_back({step_command(*allocation, nodes, {"--mpi=" + type, program}),
                      "srun --mpi=" + type, "export SLURM_MPI_TYPE=" + type});
    }
    return ways;
  }

 private:
  SlurmNodes ask_sinfo() const {
    Strings command = {"sinfo", "--noheader", "--Node", sinfo_format};
    std::ranges::copy_if(options_, std::back_inserter(command), [](const std::string& option) {
      return option.starts_with("--partition=") || (option.starts_with("-p") && option.size() > 2);
    });
    std::string output;
    const Trial trial = run_trial({command, environment_}, controller_patience,
                                  [&](std::string_view line) { output.append(line) += '\n'; });
    if (!trial.succeeded()) {
      throw Error(format("sinfo failed: {}; without Slurm, use --engine clush", last_words(trial)));
    }
    return parse_sinfo(output);
  }

  /// A node stays "completing" for a moment after a job, such as underpin's last one.
  SlurmNodes settled_nodes(const Strings& wanted) const {
    constexpr int most_looks = 10;
    for (int look = 1;; ++look) {
      SlurmNodes known = ask_sinfo();
      if (look == most_looks || std::ranges::none_of(wanted, [&](const std::string& name) {
            return known.contains(name) && known.at(name).state == "completing";
          })) {
        return known;
      }
      std::this_thread::sleep_for(Seconds(1));
    }
  }

  /// To name the wanted nodes would wait for every one of them. Excluding the others and asking for
  /// "1 to N" gives those that are free now; with --ntasks-per-node it gives just one.
  void allocate(const std::string& partition, const Strings& wanted, const SlurmNodes& known,
                Seconds duration, NodeListener& listener) {
    Strings others;
    for (const auto& [name, node] : known) {
      if (!std::ranges::binary_search(wanted, name)) {
        others.push_back(name);
      }
    }
    Strings command = {
        "salloc",
        "--job-name=underpin",
        "--no-kill",
        "--immediate=10",
        "--partition=" + partition,
        format("--nodes=1-{}", wanted.size()),
        format("--time={}", std::chrono::ceil<std::chrono::minutes>(duration).count())};
    if (!others.empty()) {
      command.push_back("--exclude=" + slurm_node_list(others));
    }
    command.insert(command.end(), options_.begin(), options_.end());
    // The job ends with that input, so also if underpin is killed.
    command.insert(
        command.end(),
        {"/bin/sh", "-c", "echo \"underpin-job $SLURM_JOB_ID $SLURM_JOB_NODELIST\"; read -r _"});
    auto salloc = std::make_unique<Companion>(Invocation{command, environment_});
    const std::string granted =
        salloc->await_line("underpin-job ", controller_patience).value_or("");
    const auto fields = words(granted);
    if (fields.size() != 3) {
      lose_unheld(wanted, {}, last_words(salloc->trial()), listener);
      return;
    }
    const Strings nodes = expand_nodes(fields[2]);
    allocations_.push_back(
        {std::string(fields[1]), {nodes.begin(), nodes.end()}, std::move(salloc)});
    lose_unheld(wanted, allocations_.back(), "Slurm could not allocate it immediately", listener);
  }

  static void lose_unheld(const Strings& wanted, const Allocation& allocation,
                          const std::string& why, NodeListener& listener) {
    for (const std::string& node : wanted) {
      if (!allocation.nodes.contains(node)) {
        listener.lose(node, {Silence::Kind::unavailable, why});
      }
    }
  }

  static Strings step_command(const Allocation& allocation, const Strings& nodes,
                              const Strings& rest) {
    Strings command = {"srun",
                       "--jobid=" + allocation.job,
                       "--overlap",
                       "--nodelist=" + slurm_node_list(nodes),
                       format("--nodes={}", nodes.size()),
                       format("--ntasks={}", nodes.size()),
                       "--ntasks-per-node=1"};
    command.insert(command.end(), rest.begin(), rest.end());
    return command;
  }

  /// srun aborts the step if it cannot reach a node. Returns the others then, to be tried again.
  Strings run_step(const Allocation& allocation, Strings nodes, Strings arguments, Seconds limit,
                   NodeListener& listener) const {
    arguments.insert(arguments.begin(),
                     {"--label", "--mpi=none", "--kill-on-bad-exit=0", "--wait=0"});
    StepOutput output(listener);
    const Trial trial = run_trial({step_command(allocation, nodes, arguments), environment_}, limit,
                                  [&](std::string_view line) { output.take(line); });
    if (std::erase_if(nodes, [&](const auto& node) { return output.unreached.contains(node); }) >
        0) {
      return nodes;
    }
    if (trial.timed_out || (!trial.succeeded() && !output.has_failed_task)) {
      const Silence why =
          trial.timed_out ? Silence{Silence::Kind::hung, format("no answer in {} s", limit.count())}
                          : Silence{Silence::Kind::failed,
                                    last_words({trial.ending, false, output.last_message})};
      std::ranges::for_each(nodes, [&](const std::string& node) { listener.lose(node, why); });
    }
    return {};
  }

  Strings options_;
  Environment environment_;
  std::vector<Allocation> allocations_;
  bool is_in_job_ = false;
};

}  // namespace

std::unique_ptr<Engine> make_slurm_engine(const Strings& options, const Environment& environment) {
  return std::make_unique<SlurmEngine>(options, environment);
}

}  // namespace underpin
