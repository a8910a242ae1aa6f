#pragma once

#include <unordered_map>

#include "logs/mark.h"
#include "logs/signature_index.h"

namespace underpin {

/// Runs patterns on one page after another, for one thread. In a log that is dense with errors the
/// same patterns are asked about line after line, so it remembers what each can do on this page.
class PagePatterns {
 public:
  void turn_to(const LogPage& page, const PageSurvey& survey);

  bool may_match(const LazyPattern& pattern) { return knowledge_of(pattern).narrowed.has_value(); }

  /// `part` has been taken from the page.
  bool found_in(const LazyPattern& pattern, std::string_view part) {
    return may_match(pattern) && pattern->found_in(part);
  }

  bool found_near(const LazyPattern& pattern, const Sighting& sighting);

  /// What details_of() gives for that name.
  std::string group(const Sighting& sighting, const std::string& name);

  /// What details_of() gives, though it may lack groups that are empty.
  Pattern::Groups groups(const Sighting& sighting);

  /// The groups of the sighting's own pattern, likewise. They last until the next call.
  const Pattern::Groups& own_groups(const Sighting& sighting);

  /// Whether details_of() may give more than own_groups().
  bool may_have_more_groups(const Signature& signature);

  /// Whether details_of() may find that group outside the message.
  bool may_give_nearby(const Signature& signature, std::string_view name);

 private:
  struct Knowledge {
    std::size_t page_number = 0;
    std::optional<std::string> narrowed;  ///< nothing if it cannot match
    std::string_view last_message;
    Pattern::Groups last_groups;
    std::size_t matches_read = 0;
    Pattern::Span searched;
    std::optional<Pattern::Span> first_match;  ///< within `searched`
    std::optional<Pattern> reader;             ///< of an expression that was narrowed
  };

  Knowledge& knowledge_of(const LazyPattern& pattern);
  bool may_give(const LazyPattern& pattern, std::string_view name);

  std::string_view text_;
  const Trigrams* trigrams_ = nullptr;
  std::size_t page_number_ = 0;
  std::unordered_map<const LazyPattern*, Knowledge> known_;
};

}  // namespace underpin
