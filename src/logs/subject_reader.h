#pragma once

#include "logs/page_patterns.h"

namespace underpin {

/// Reads what the causes on a page are about, such as the name of a symbol. That costs more than
/// finding them, and most of those in a long list of errors are only counted.
class SubjectReader {
 public:
  void turn_to(const LogPage& page, const PageSurvey& survey);

  std::string subject_of(const Sighting& sighting);

  /// False only if subject_of() would give something else. It runs no pattern.
  bool may_have(const Sighting& sighting, std::string_view subject);

 private:
  PagePatterns patterns_;
  std::string_view text_;
};

}  // namespace underpin
