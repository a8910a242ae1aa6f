#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "model/finding.h"
#include "system/environment.h"

namespace underpin {

struct SyncOptions {
  /// Takes the defaults from UNDERPIN_OFFLINE, UNDERPIN_ARCHIVES and the number of processors.
  explicit SyncOptions(Environment user);

  Environment environment;
  bool offline;
  Paths archive_folders;
  unsigned jobs;
  /// The user's own command, for advice that says to run it again.
  Strings command = {"underpin", "sync"};
  Progress progress = [](const std::string&) {};
};

/// A dependency could not be fetched or built, for the cause in the first of its findings.
class PinFailure : public Error {
 public:
  explicit PinFailure(Findings causes)
      : Error(causes.front().summary), findings(std::move(causes)) {}

  Findings findings;
};

}  // namespace underpin
