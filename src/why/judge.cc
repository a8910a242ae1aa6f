#include "why/judge.h"

namespace underpin {
namespace {

/// Enough to show any pattern. Each costs a search, and a corrupt file can name thousands.
constexpr std::size_t most_causes_in_a_process = 50;

/// Problems with one key have one cause.
std::string cause_key(const Process& process, const Problem& problem) {
  if (const auto* library = std::get_if<MissingLibrary>(&problem.what)) {
    return "library " + library->name;
  }
  if (const auto* broken = std::get_if<BrokenFile>(&problem.what)) {
    return "file " + broken->candidate.path;
  }
  if (const auto* interpreter = std::get_if<MissingInterpreter>(&problem.what)) {
    return "interpreter " + interpreter->path;
  }
  if (const auto* version = std::get_if<MissingVersion>(&problem.what)) {
    return "versions of " +
           (version->provider ? process.objects[*version->provider].path : version->library);
  }
  if (const auto* cpu = std::get_if<CpuTooOld>(&problem.what)) {
    return format("CPU level {}", cpu->level);
  }
  return "symbols of " + process.objects[problem.needed_by].path;
}

Finding explain_problem(const LoadContext& context, const Problem& problem,
                        const ProcessJudge::Brief& brief) {
  Finding finding =
      std::visit([&](const auto& what) { return finding_for(context, problem.needed_by, what); },
                 problem.what);
  std::ranges::for_each(brief.evidence, [&](const std::string& line) { finding.observe(line); });
  if (!problem.fatal || !brief.tolerated_because.empty()) {
    finding.severity = Severity::warning;
    finding.observe(problem.fatal ? brief.tolerated_because
                                  : "the loader only warns about this, and continues");
  }
  return finding;
}

}  // namespace

void ProcessJudge::judge_problems(const Process& process, const Brief& brief) {
  for (const bool fatal : {true, false}) {
    std::set<std::string> keys;
    for (const Problem& problem : process.problems) {
      const bool is_error = fatal && brief.tolerated_because.empty();
      const std::string key = cause_key(process, problem) + (is_error ? "" : " warning");
      if (problem.fatal == fatal && keys.size() < most_causes_in_a_process &&
          keys.insert(key).second) {
        groups_.record(key, brief.target,
                       [&] { return explain_problem(context(process), problem, brief); });
      }
    }
  }
}

}  // namespace underpin
