#include "base/trigrams.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/anchors.h"
#include "base/expression_reader.h"

namespace underpin {
namespace {

/// The last two bytes that a match may have come through. A byte that is not known is 0, which no
/// folded byte is. If there are none, no match gets this far.
class Tails {
 public:
  static Tails unknown() {
    Tails tails;
    tails.add(0);
    return tails;
  }

  bool is_dead_end() const { return count_ == 0; }

  Tails after(std::string_view choice_of_bytes, const Trigrams& trigrams) const {
    Tails next;
    for (const char byte : choice_of_bytes) {
      for (const std::uint32_t tail : all()) {
        const std::uint32_t three = (tail << 8U) | static_cast<unsigned char>(fold_byte(byte));
        if (three <= UINT16_MAX || trigrams.has(three)) {
          next.add(static_cast<std::uint16_t>(three));
        }
      }
    }
    return next;
  }

  Tails after_any_bytes() const { return is_dead_end() ? *this : unknown(); }

  void add(const Tails& others) {
    for (const std::uint16_t tail : others.all()) {
      add(tail);
    }
  }

 private:
  std::span<const std::uint16_t> all() const { return {tails_.data(), count_}; }

  void add(std::uint16_t tail) {
    if (contains(all(), tail)) {
      return;
    }
    if (count_ == tails_.size()) {
      count_ = tail = 0;
    }
    tails_.at(count_++) = tail;
  }

  std::array<std::uint16_t, 15> tails_ = {};
  std::uint16_t count_ = 0;
};

/// Copies an expression, and takes back each branch that turns out to be a dead end.
class Narrower {
 public:
  Narrower(std::string_view expression, const Trigrams& trigrams)
      : expression_(expression), reader_(expression), trigrams_(trigrams) {
    copy_.reserve(expression.size());
  }

  std::optional<std::string> narrowed() && {
    const Tails end = branches(Tails::unknown());
    if (reader_.has_given_up()) {
      return std::string(expression_);
    }
    return end.is_dead_end() ? std::nullopt : std::optional(std::move(copy_));
  }

 private:
  using Kind = ExpressionReader::Atom::Kind;
  using Repeat = ExpressionReader::Repeat;

  Tails branches(const Tails& start) {
    Tails ends;
    std::string flags;  // those of a branch that is left out hold for the next ones
    for (bool has_more = true; has_more; has_more = reader_.take('|')) {
      const std::size_t size_before = copy_.size();
      copy_.append(ends.is_dead_end() ? "" : "|").append(flags);
      const Tails end = branch(start, flags);
      if (end.is_dead_end()) {
        copy_.resize(size_before);
      } else {
        flags.clear();
        ends.add(end);
      }
    }
    return ends;
  }

  Tails branch(Tails tails, std::string& flags) {
    while (!reader_.is_at_end_of_branch()) {
      const std::string_view run = reader_.take_plain_run();
      copy_ += run;
      for (std::size_t i = 0; i < run.size() && !tails.is_dead_end(); ++i) {
        tails = tails.after(run.substr(i, 1), trigrams_);
      }
      tails = item(tails, flags);
    }
    return tails;
  }

  Tails item(const Tails& start, std::string& flags) {
    const std::string_view source = reader_.rest();
    const std::size_t size_before = copy_.size();
    Tails end = atom(start, flags);
    const std::string_view quantifier = reader_.rest();
    const Repeat repeat = reader_.take_repeat();
    if (repeat == Repeat::once) {
      return end;
    }
    if (end.is_dead_end()) {
      copy_.resize(size_before);
      return repeat == Repeat::at_least_once ? end : start;
    }
    if (repeat == Repeat::at_most_once) {
      copy_ += reader_.taken_since(quantifier);
      end.add(start);
      return end;
    }
    // A branch that cannot come first may come in a later round.
    copy_.resize(size_before);
    copy_ += reader_.taken_since(source);
    return Tails::unknown();
  }

  Tails atom(const Tails& start, std::string& flags) {
    const std::string_view source = reader_.rest();
    const ExpressionReader::Atom next = reader_.take_atom();
    copy_ += reader_.taken_since(source);
    switch (next.kind) {
      case Kind::listed:
        return start.after(next.bytes, trigrams_);
      case Kind::unlisted:
        return start.after_any_bytes();
      case Kind::flags:
        flags += reader_.taken_since(source);
        return start;
      case Kind::position:
        return start;
      case Kind::group:
        break;
    }
    const Tails end = branches(start);
    reader_.take(')');
    copy_ += ')';
    return end;
  }

  std::string_view expression_;
  ExpressionReader reader_;
  const Trigrams& trigrams_;
  std::string copy_;
};

}  // namespace

Trigrams::Trigrams(std::string_view text) : seen_(std::size_t{1} << slot_bits) {
  std::uint8_t* const seen = seen_.data();
  std::uint32_t folded = 0;
  for (const char byte : text) {
    folded = (folded << 8U) | static_cast<unsigned char>(fold_byte(byte));
    seen[slot_of(folded)] = 1;
  }
}

std::optional<std::string> Trigrams::narrowed(std::string_view expression) const {
  return Narrower(expression, *this).narrowed();
}

}  // namespace underpin
