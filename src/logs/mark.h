#pragma once

#include "knowledge/signatures.h"
#include "logs/page.h"

namespace underpin {

class SubjectReader;

/// A place on a page where one of a signature's patterns matches.
struct Sighting {
  const Signature* signature = nullptr;
  const LazyPattern* pattern = nullptr;
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// A sighting that no other outranks.
struct Mark : Sighting {
  LogPlace place;
  bool is_hedged = false;             ///< its line calls itself a warning
  Pattern::Groups facts = {};         ///< of a fact
  SubjectReader* subjects = nullptr;  ///< it is on the mark's page while the mark is judged
};

/// The same stretch of a line, in a log that was pasted as one line.
constexpr std::size_t close_by = 300;

/// The text in which a signature's `near` is sought.
Pattern::Span surroundings_of(const Sighting& sighting, std::string_view text);

/// The groups of its pattern, and of the signature's `near` and `details_near`. Most sightings are
/// only counted, and never pay for these.
Pattern::Groups details_of(const Sighting& sighting, std::string_view text);

}  // namespace underpin
