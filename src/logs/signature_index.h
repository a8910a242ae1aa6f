#pragma once

#include <optional>
#include <vector>

#include "base/trigrams.h"
#include "knowledge/signatures.h"
#include "logs/page.h"
#include "logs/prefilter.h"

namespace underpin {

/// What one quick pass over a page shows.
struct PageSurvey {
  std::vector<Prefilter::Hit> hits;
  std::optional<Trigrams> trigrams = {};  ///< only if the hits are many enough to pay for them
};

/// Leads from the fixed text on a page to the patterns that may match there. The signatures must
/// outlive it. Any number of logs and threads may share it.
class SignatureIndex {
 public:
  /// A pattern, and the signatures that have it. Some differ only in their conditions.
  struct Wording {
    struct Use {
      const Signature* signature;
      std::uint32_t rank;  ///< among all uses
    };

    const LazyPattern* pattern;
    std::vector<Use> uses = {};
  };

  explicit SignatureIndex(const Signatures& signatures);

  PageSurvey survey(const LogPage& page) const;

  const std::vector<Wording>& wordings() const { return wordings_; }
  /// For each anchor, the wordings that have it.
  const std::vector<std::vector<std::uint32_t>>& owners() const { return owners_; }
  const std::vector<const LazyPattern*>& hedges() const { return hedges_; }

 private:
  std::vector<Wording> wordings_;
  std::vector<std::vector<std::uint32_t>> owners_;
  std::vector<const LazyPattern*> hedges_;
  Prefilter prefilter_;
};

}  // namespace underpin
