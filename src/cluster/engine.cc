#include "cluster/engine.h"

namespace underpin {

std::unique_ptr<Engine> make_engine(const std::string& name, const Strings& options,
                                    const Environment& environment) {
  const auto has = [&](const char* program) {
    return environment.find_program(program).has_value();
  };
  if (!name.empty() && name != "slurm" && name != "clush") {
    throw Error(format("--engine takes slurm or clush, not `{}`", name));
  }
  if (name != "clush" && has("srun") && has("salloc") && has("sinfo")) {
    return make_slurm_engine(options, environment);
  }
  if (name != "slurm" && has("clush")) {
    return make_clush_engine(options, environment);
  }
  if (name == "slurm") {
    throw Error(
        "Slurm's srun, salloc and sinfo are not all on PATH; load Slurm's module, or use `--engine "
        "clush`");
  }
  throw Error(format("{} on PATH; install clush with `pip install --user ClusterShell`",
                     name.empty() ? "neither Slurm's srun nor clush is" : "clush is not"));
}

std::string last_words(const Trial& trial) {
  constexpr std::size_t most_lines = 2;
  constexpr std::size_t longest_line = 200;
  Strings lines;
  for (const std::string_view line : split(trim(trial.output), "\n")) {
    lines.emplace_back(trim(line).substr(0, longest_line));
    if (lines.size() > most_lines) {
      lines.erase(lines.begin());
    }
  }
  std::string text = join(lines, "; ");
  if (text.empty()) {
    return trial.timed_out ? "no answer in time" : format("exit status {}", trial.ending.status());
  }
  return text;
}

}  // namespace underpin
