#pragma once

#include "audit/pin_findings.h"
#include "base/progress.h"
#include "system/environment.h"

namespace underpin {

/// Holds pins against what their servers have. Each address is fetched once.
class OnlineChecks {
 public:
  OnlineChecks(const Environment& environment, Progress progress);

  /// It also corrects a hash that is absent or weak, and plain http where https has the same file.
  void check(Pin& pin, PinFindings& findings);

  /// The digits; empty if the file cannot be fetched or is not whole.
  std::string hash_of(const std::string& url, const std::string& algorithm);

 private:
  struct Download {
    fs::path file;
    std::string failure;
  };

  const Download& fetch(const std::string& url);
  void check_download(Pin& pin, PinFindings& findings);
  void check_repository(const Pin& pin, PinFindings& findings) const;
  void improve(Pin& pin);

  Environment environment_;
  Progress progress_;
  TemporaryFolder folder_;
  std::map<std::string, Download> downloads_;
};

}  // namespace underpin
