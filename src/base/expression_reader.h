#pragma once

#include <string>
#include <string_view>

namespace underpin {

/// Takes an RE2 expression apart, as far as its syntax decides what is literal. It does not report
/// mistakes: RE2 does.
class ExpressionReader {
 public:
  struct Atom {
    enum class Kind {
      listed,    ///< one of `bytes`
      unlisted,  ///< one byte of many
      position,  ///< such as ^, which matches no byte
      flags,     ///< such as (?i), which holds to the end of its group
      group,     ///< only its opening; branches and a `)` follow
    };

    Kind kind;
    std::string bytes = {};
  };

  enum class Repeat { once, at_most_once, at_least_once, any_number };

  explicit ExpressionReader(std::string_view expression) : rest_(expression) {}

  bool is_at_end_of_branch() const {
    return rest_.empty() || rest_.front() == '|' || rest_.front() == ')';
  }

  bool take(char sign) {
    const bool is_there = rest_.starts_with(sign);
    rest_.remove_prefix(is_there ? 1 : 0);
    return is_there;
  }

  /// The plain bytes that come next, less the last, which a quantifier may be meant for.
  std::string_view take_plain_run();
  Atom take_atom();
  Repeat take_repeat();

  std::string_view rest() const { return rest_; }

  /// What has been taken since rest() was `earlier`.
  std::string_view taken_since(std::string_view earlier) const {
    return earlier.substr(0, earlier.size() - rest_.size());
  }

  /// \pL, \Q and the like have a syntax of their own, so the rest was not read.
  bool has_given_up() const { return has_given_up_; }

 private:
  char take_byte();
  char skip_past(std::string_view ends);
  Atom opening();
  Atom byte_class();
  Atom escape();

  std::string_view rest_;
  bool has_given_up_ = false;
};

}  // namespace underpin
