#pragma once

#include <string>

#include "why/examiner.h"

namespace underpin {

// Targets that stand for many files.

struct FolderTerms {
  /// Unless it is empty, why a library that is missing may not be a fault.
  std::string why_missing_is_tolerated = {};
  /// Whether the files that its symlinks lead to are the folder's own.
  bool follows_symlinks = true;
};

/// Every program, script and library under `folder`.
TargetVerdict examine_folder(Examiner& examiner, const fs::path& folder,
                             const FolderTerms& terms = {});

/// The files of a wheel, as if it were installed for the question's Python.
TargetVerdict examine_wheel(Examiner& examiner, const fs::path& wheel, const WhyQuestion& question);

/// Imports `modules` one after the other into one Python. An Error if there is no Python.
std::vector<TargetVerdict> examine_imports(Examiner& examiner, const WhyQuestion& question);

}  // namespace underpin
