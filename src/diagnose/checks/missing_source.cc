#include "diagnose/checks/missing_source.h"

#include "base/escape.h"
#include "machine/prober.h"
#include "machine/submodules.h"

namespace underpin {
namespace {

/// The repository whose .gitmodules lists a folder that `path` lies in.
std::optional<fs::path> repository_with_submodule(const fs::path& path) {
  for (fs::path top = path.parent_path(); top.has_relative_path(); top = top.parent_path()) {
    for (const fs::path& submodule : submodule_paths(read_settings_file(top / ".gitmodules"))) {
      if (is_within(path, top / submodule) && list_folder(top / submodule).size() <= 1) {
        return top;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

void check_missing_source(Finding& finding, const Clue& clue, const Failure& /*failure*/) {
  const auto top =
      clue.subject.empty() ? std::nullopt : repository_with_submodule(real_path(clue.subject));
  if (!top) {
    return;
  }
  finding.observe(format("it is in a submodule of {}, which is empty", *top));
  if (is_folder(*top / ".git") || is_file(*top / ".git")) {
    finding.remedies.push_back(
        {"fetch the submodules",
         shell_join({"git", "-C", *top, "submodule", "update", "--init", "--recursive"})});
  } else {
    finding.remedies.push_back(
        {"this folder is not a git clone, so git cannot fetch it: clone the project with "
         "--recursive, or use its release archive"});
  }
}

}  // namespace underpin
