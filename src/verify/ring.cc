#include "verify/ring.h"

#include "base/pattern.h"
#include "system/probe_files.h"

namespace underpin {
namespace {

/// Two ranks of a small program do no harm as root or on one core, where Open MPI would refuse.
Environment lenient_for_mpi(Environment environment) {
  for (const auto& [name, value] :
       {std::pair("OMPI_ALLOW_RUN_AS_ROOT", "1"), std::pair("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
        std::pair("OMPI_MCA_rmaps_base_oversubscribe", "1"),
        std::pair("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe")}) {
    environment.set(name, environment.get(name).value_or(value));
  }
  return environment;
}

}  // namespace

RingBuild::RingBuild(const MpiWrapper& mpicc, const Prober& users)
    : prober(users), folder(users.scratch_parent()), command{mpicc.path, "ring.c", "-o", "ring"} {
  Environment environment = lenient_for_mpi(users.environment());
  if (!mpicc.has_compiler) {
    // Stands in for conda's compiler, which also sets a run path.
    environment.set("OMPI_CC", "cc");
    environment.set("MPICH_CC", "cc");
    if (mpicc.linked) {
      command.push_back(format("-Wl,-rpath,{}", mpicc.linked->path.parent_path()));
    }
  }
  prober = users.with(environment);
  write_file(folder.path() / "ring.c", probes::mpi_source());
  trial = prober.run(command, folder.path());
}

Strings right_rank_lines(int ranks) {
  const auto sum_to = [](int last) { return last * (last + 1) / 2; };
  Strings lines;
  for (int rank = 0; rank < ranks; ++rank) {
    lines.push_back(format("rank {} of {} ring {} sum {}", rank, ranks,
                           sum_to(rank == 0 ? ranks : rank + 1), sum_to(ranks)));
  }
  std::ranges::sort(lines);
  return lines;
}

Strings rank_lines(const std::string& output) {
  static const Pattern line(R"((rank \d+ of \d+ ring -?\d+ sum -?\d+))");
  Strings lines = line.find_all(output);
  std::ranges::sort(lines);
  return lines;
}

Finding wrong_world_finding(const Strings& lines, const fs::path& launcher, int ranks) {
  const auto singles = static_cast<std::size_t>(std::ranges::count_if(
      lines, [](const std::string& line) { return line.starts_with("rank 0 of 1 "); }));
  if (singles > 0) {
    return {.cause = Cause::mpi_launcher_mismatch,
            .subject = launcher.filename(),
            .summary = format("{} -n {} started {} of \"rank 0 of 1\"", launcher, ranks,
                              singles == 1 ? "1 copy" : format("{} copies", singles)),
            .remedies = {{"use the launcher, mpicc and libmpi of the same installation"}}};
  }
  return {.summary = format("{} ranks failed the ring and all-reduce test", ranks),
          .evidence = {{lines.empty() ? "none printed its result"
                                      : "they printed: " + join_first(lines, 4)}}};
}

}  // namespace underpin
