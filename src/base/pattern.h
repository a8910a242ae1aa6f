#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace underpin {

/// A regular expression in RE2's syntax, which runs in linear time on any line. It matches bytes,
/// so text that is not UTF-8 does no harm. An invalid expression is an Error.
class Pattern {
 public:
  using Groups = std::map<std::string, std::string, std::less<>>;

  struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  struct Match {
    std::size_t begin = 0;
    std::size_t end = 0;
    Groups groups;
  };

  /// RE2 allows a name once, so groups called `name__1`, `name__2`... are all read as `name`.
  explicit Pattern(const std::string& expression);

  /// Why `expression` is invalid, if it is.
  static std::optional<std::string> mistake_in(const std::string& expression);

  const std::string& expression() const;
  bool found_in(std::string_view text) const;

  /// The named groups of the first match.
  std::optional<Groups> match(std::string_view text) const;

  /// The first match that lies within [from, to). Anchors see the text outside that range too.
  std::optional<Match> search(std::string_view text, std::size_t from, std::size_t to) const;

  /// The same without the groups, which cost several times as much as finding the match.
  std::optional<Span> find(std::string_view text, std::size_t from, std::size_t to) const;

  /// The groups of a match that find() has given.
  Groups groups_of(std::string_view text, Span match) const;

  /// The last match within [from, to) that starts before `limit`.
  std::optional<Match> search_last(std::string_view text, std::size_t from, std::size_t limit,
                                   std::size_t to) const;

  /// The first group of every match.
  Strings find_all(std::string_view text) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

/// Fills in the groups that are absent or empty.
void add_missing_groups(Pattern::Groups& groups, const Pattern::Groups& more);

/// A Pattern that is compiled when it is first used, by any thread. Most signatures never are.
class LazyPattern {
 public:
  explicit LazyPattern(std::string expression = "");

  explicit operator bool() const { return state_ != nullptr; }
  std::string_view expression() const;
  const Pattern* operator->() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace underpin
