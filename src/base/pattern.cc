#include "base/pattern.h"

#include <re2/re2.h>

#include <atomic>
#include <mutex>

#include "base/error.h"

namespace underpin {
namespace {

RE2::Options byte_options() {
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  return options;
}

}  // namespace

struct Pattern::Compiled : RE2 {
  Compiled(const std::string& expression, const Options& options) : RE2(expression, options) {
    for (const auto& [name, index] : NamedCapturingGroups()) {
      names.emplace_back(name.substr(0, name.find("__")), index);
    }
  }

  std::optional<Pattern::Match> match(std::string_view text, Span range, Anchor anchor) const {
    const int count = NumberOfCapturingGroups() + 1;
    static thread_local std::vector<re2::StringPiece> pieces;
    pieces.resize(static_cast<std::size_t>(count));
    if (!Match(text, range.begin, range.end, anchor, pieces.data(), count)) {
      return std::nullopt;
    }
    const auto begin = static_cast<std::size_t>(pieces.front().data() - text.data());
    Pattern::Match found{begin, begin + pieces.front().size(), {}};
    for (const auto& [name, index] : names) {
      if (std::string& value = found.groups[name]; value.empty()) {
        value = std::string_view(pieces[index]);
      }
    }
    return found;
  }

  std::vector<std::pair<std::string, std::size_t>> names;  ///< with the number of each group
};

Pattern::Pattern(const std::string& expression)
    : compiled_(std::make_shared<const Compiled>(expression, byte_options())) {
  if (!compiled_->ok()) {
    throw Error(format("bad pattern `{}`: {}", expression, compiled_->error()));
  }
}

std::optional<std::string> Pattern::mistake_in(const std::string& expression) {
  const RE2 trial(expression, byte_options());
  return trial.ok() ? std::nullopt : std::optional(trial.error());
}

const std::string& Pattern::expression() const { return compiled_->pattern(); }

bool Pattern::found_in(std::string_view text) const { return RE2::PartialMatch(text, *compiled_); }

std::optional<Pattern::Groups> Pattern::match(std::string_view text) const {
  std::optional<Match> found = search(text, 0, text.size());
  return found ? std::optional(std::move(found->groups)) : std::nullopt;
}

std::optional<Pattern::Match> Pattern::search(std::string_view text, std::size_t from,
                                              std::size_t to) const {
  return compiled_->match(text, {from, to}, RE2::UNANCHORED);
}

std::optional<Pattern::Span> Pattern::find(std::string_view text, std::size_t from,
                                           std::size_t to) const {
  re2::StringPiece whole;
  if (!compiled_->Match(text, from, to, RE2::UNANCHORED, &whole, 1)) {
    return std::nullopt;
  }
  const auto begin = static_cast<std::size_t>(whole.data() - text.data());
  return Span{begin, begin + whole.size()};
}

Pattern::Groups Pattern::groups_of(std::string_view text, Span match) const {
  std::optional<Match> found = compiled_->match(text, match, RE2::ANCHOR_BOTH);
  return found ? std::move(found->groups) : Groups();
}

Strings Pattern::find_all(std::string_view text) const {
  Strings found;
  re2::StringPiece rest = text;
  for (std::string group; RE2::FindAndConsume(&rest, *compiled_, &group);) {
    found.push_back(group);
  }
  return found;
}

std::optional<Pattern::Match> Pattern::search_last(std::string_view text, std::size_t from,
                                                   std::size_t limit, std::size_t to) const {
  std::optional<Span> last;
  while (const auto match = from < limit ? find(text, from, to) : std::nullopt) {
    if (match->begin >= limit) {
      break;
    }
    from = std::max(match->end, match->begin + 1);
    last = match;
  }
  return last ? std::optional(Match{last->begin, last->end, groups_of(text, *last)}) : std::nullopt;
}

void add_missing_groups(Pattern::Groups& groups, const Pattern::Groups& more) {
  for (const auto& [name, value] : more) {
    if (groups[name].empty()) {
      groups[name] = value;
    }
  }
}

struct LazyPattern::State {
  std::string expression;
  std::mutex lock;
  std::optional<Pattern> compiled;
  std::atomic<const Pattern*> ready = nullptr;
};

LazyPattern::LazyPattern(std::string expression) {
  if (!expression.empty()) {
    state_ = std::make_shared<State>();
    state_->expression = std::move(expression);
  }
}

std::string_view LazyPattern::expression() const {
  return state_ ? std::string_view(state_->expression) : "";
}

const Pattern* LazyPattern::operator->() const {
  if (!state_) {
    static const Pattern anything("");
    return &anything;
  }
  if (state_->ready == nullptr) {
    const std::scoped_lock held(state_->lock);
    if (!state_->compiled) {
      state_->ready = &state_->compiled.emplace(state_->expression);
    }
  }
  return state_->ready;
}

}  // namespace underpin
