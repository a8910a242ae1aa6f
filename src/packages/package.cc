#include "packages/package.h"

#include <cctype>

namespace underpin {

bool is_plain_name(std::string_view name) {
  const auto is_word_character = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !name.empty() && is_word_character(static_cast<unsigned char>(name.front())) &&
         std::ranges::all_of(name, [&](unsigned char c) {
           return is_word_character(c) || contains(std::string_view(".+-~%:!^"), c);
         });
}

std::string join_remarks(Strings remarks) {
  std::erase(remarks, "");
  return join(remarks, "; ");
}

std::string without_urls(std::string_view line) {
  Strings kept;
  for (const std::string_view word : words(line)) {
    if (!contains_text(word, "://")) {
      kept.emplace_back(word);
    }
  }
  return join(kept, " ");
}

}  // namespace underpin
