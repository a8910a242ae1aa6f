#pragma once

#include <rapidcheck.h>

#include "base/format.h"

namespace underpin {

/// An RE2 expression whose groups nest so deep.
inline rc::Gen<std::string> any_expression(int depth) {
  auto atom = rc::gen::element<std::string>("a", "b", "ab", "ba", "aab", "bab", "B", " ", ".",
                                            "[ab]", "[^a]", "[ \\n]", "[a-c]", "\\x61", "\\w",
                                            "\\b", "\\n", "$", "(?i)b", "(?s)bba|a.");
  if (depth == 0) {
    return atom;
  }
  return rc::gen::exec([=] {
    std::string expression;
    for (int count = *rc::gen::inRange(1, 4); count > 0; --count) {
      expression +=
          format("(?:{}){}{}", *any_expression(depth - 1),
                 *rc::gen::element<std::string>("", "", "", "?", "*", "+", "{2}", "{0,2}", "+?"),
                 *rc::gen::element<std::string>("", "", "", "|b", "|"));
    }
    return expression;
  });
}

inline rc::Gen<std::string> any_text_for_expressions() {
  return rc::gen::container<std::string>(rc::gen::element('a', 'b', 'B', ' ', '\n'));
}

}  // namespace underpin
