#include "base/anchors.h"

#include <tuple>
#include <utility>

#include "base/expression_reader.h"

namespace underpin {
namespace {

/// A longer anchor is hardly rarer.
constexpr std::size_t long_enough = 16;
constexpr std::size_t most_combinations = 24;

/// What is known of the texts that a part of an expression matches.
struct Literals {
  Strings texts = {""};
  /// If so, every match is one of `texts`. Otherwise it merely contains one.
  bool exact = false;
};

/// Whether a build that goes well prints this on line after line.
bool is_everyday(std::string_view anchor) {
  constexpr std::string_view everyday =
      "-- looking for - not found /cmakefiles/ warning: note: error required from static_assert "
      "checking for - failed target version /python /include/ match shared library";
  return anchor.size() >= shortest_anchor && contains_text(everyday, anchor);
}

/// Greater is better.
std::tuple<bool, bool, std::size_t, std::ptrdiff_t> merit(const Strings& anchors) {
  std::size_t shortest = long_enough;
  for (const std::string& anchor : anchors) {
    shortest = std::min(shortest, anchor.size());
  }
  return {shortest >= shortest_anchor, std::ranges::none_of(anchors, is_everyday), shortest,
          -std::ssize(anchors)};
}

void keep_better(Strings& best, const Strings& candidate) {
  if (!contains(candidate, "") && merit(candidate) > merit(best)) {
    best = candidate;
  }
}

void append_to_each(Strings& heads, std::string_view tail) {
  for (std::string& head : heads) {
    head += tail;
  }
}

void append_each(Strings& heads, const Strings& tails) {
  if (tails.size() == 1) {
    append_to_each(heads, tails.front());
    return;
  }
  Strings combined;
  for (const std::string& head : heads) {
    for (const std::string& tail : tails) {
      combined.push_back(head + tail);
    }
  }
  heads = std::move(combined);
}

/// Only a short list of plainly written bytes counts as literal.
Literals literals_of_choice(std::string_view bytes, std::string_view source) {
  const bool is_plain = source.starts_with('[')
                            ? bytes.size() <= 3 && source.find_first_of("^\\") == std::string::npos
                            : !source.starts_with("\\x");
  if (!is_plain) {
    return {};
  }
  Literals literals{{}, true};
  for (const char byte : bytes) {
    append_once(literals.texts, std::string(1, fold_byte(byte)));
  }
  return literals;
}

class AnchorParser {
 public:
  explicit AnchorParser(std::string_view expression) : reader_(expression) {}

  Strings anchors() && {
    Literals literals = alternatives();
    return reader_.has_given_up() ? Strings{""} : std::move(literals.texts);
  }

 private:
  using Kind = ExpressionReader::Atom::Kind;
  using Repeat = ExpressionReader::Repeat;

  Literals alternatives() {
    Literals all = sequence();
    while (reader_.take('|')) {
      Literals next = sequence();
      all.exact = all.exact && next.exact;
      for (std::string& text : next.texts) {
        append_once(all.texts, std::move(text));
      }
    }
    return all;
  }

  Literals sequence() {
    Strings best = {""};
    Strings run = {""};
    bool exact = true;
    while (!reader_.is_at_end_of_branch()) {
      std::string plain(reader_.take_plain_run());
      std::ranges::transform(plain, plain.begin(), fold_byte);
      append_to_each(run, plain);
      Literals item = atom();
      const bool repeats = apply_quantifier(item);
      const bool extends_run =
          item.exact && (run.size() == 1 || run.size() * item.texts.size() <= most_combinations);
      if (item.texts.size() > 1) {
        keep_better(best, run);
      }
      if (extends_run) {
        append_each(run, item.texts);
      }
      if (!extends_run || repeats) {
        exact = false;
        keep_better(best, run);
        keep_better(best, item.texts);
        run = item.exact ? std::move(item.texts) : Strings{""};
      }
    }
    if (exact) {
      return {std::move(run), true};
    }
    keep_better(best, run);
    return {std::move(best), false};
  }

  /// True if the item may repeat.
  bool apply_quantifier(Literals& item) {
    const Repeat repeat = reader_.take_repeat();
    if (repeat == Repeat::at_most_once) {
      append_once(item.texts, std::string());
    } else if (repeat == Repeat::any_number) {
      item = {};
    }
    return repeat == Repeat::any_number || repeat == Repeat::at_least_once;
  }

  Literals atom() {
    const std::string_view source = reader_.rest();
    const ExpressionReader::Atom next = reader_.take_atom();
    switch (next.kind) {
      case Kind::listed:
        return literals_of_choice(next.bytes, reader_.taken_since(source));
      case Kind::unlisted:
        return {};
      case Kind::position:
      case Kind::flags:
        return {{""}, true};
      case Kind::group:
        break;
    }
    Literals inner = alternatives();
    reader_.take(')');
    return inner;
  }

  ExpressionReader reader_;
};

}  // namespace

Strings anchors_of(std::string_view expression) { return AnchorParser(expression).anchors(); }

}  // namespace underpin
