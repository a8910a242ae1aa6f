#pragma once

#include "audit/pin.h"
#include "model/finding.h"

namespace underpin {

/// Quotes `text` at a place, with the condition under which it counts.
Evidence evidence_at(const Place& place, const std::string& text, const Guard& guard);

/// A fault that breaks one address does not break a build that has others.
inline Severity severity_of_loss(const Pin& pin) {
  return pin.has_other_urls ? Severity::warning : Severity::error;
}

/// Collects findings. The pins of one name in one file share a finding for each cause.
class PinFindings {
 public:
  struct Fault {
    Cause cause;
    Severity severity;
    std::string problem;      ///< it follows "the pin of NAME"
    std::string detail = {};  ///< about this branch
    std::string remedy = {};  ///< in place of the manual's
  };

  void report(const Pin& pin, const Fault& fault);

  /// Whether the pin, or one that shares its findings, has such a finding.
  bool has(const Pin& pin, Cause cause) const { return index_.contains(key_of(pin, cause)); }

  Findings take() { return std::move(findings_); }

 private:
  using Key = std::tuple<const ProjectFile*, std::string, Cause>;

  static Key key_of(const Pin& pin, Cause cause) { return {pin.declared.file, pin.name, cause}; }

  Findings findings_;
  std::map<Key, std::size_t> index_;
};

}  // namespace underpin
