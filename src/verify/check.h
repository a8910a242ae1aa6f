#pragma once

#include "machine/cuda_answer.h"
#include "model/finding.h"

namespace underpin {

/// What became of one smoke test.
struct Check {
  enum class Result { passed, failed, skipped };

  std::string name;
  Result result = Result::skipped;
  std::string summary;  ///< what was proved, what went wrong, or why it could not run
  Findings findings = {};
  std::vector<GpuDevice> gpus = {};  ///< those that `cuda` found

  static Check passed(std::string name, std::string summary) {
    return {std::move(name), Result::passed, std::move(summary)};
  }

  static Check failed(std::string name, Finding cause) {
    cause.severity = Severity::error;
    return {std::move(name), Result::failed, cause.summary, {cause}};
  }

  /// `obstacle` becomes an error if the user asked for this check by name.
  static Check skipped(std::string name, Finding obstacle) {
    return {std::move(name), Result::skipped, obstacle.summary, {obstacle}};
  }
};

inline constexpr auto check_results =
    make_names<Check::Result>({{Check::Result::passed, "passed"},
                               {Check::Result::failed, "failed"},
                               {Check::Result::skipped, "skipped"}});

}  // namespace underpin
