#pragma once

#include <set>

#include "model/miss.h"

namespace underpin {

/// What is left of a name without "lib", its ending, case and punctuation: "pcre28" for
/// libpcre2-8.pc, and "cares" for c-ares.
std::string stem_of(std::string_view name);

/// The same without a version: "pcre" for libpcre2-8.pc.
std::string bare_stem_of(std::string_view name);

/// The names by which people know a file, such as "openssl" and "ssl" for openssl/ssl.h.
Strings names_of(const Need& need);

/// Whether a word is too common in messages and options to point at a package.
bool is_everyday_word(const std::string& stem);

/// How clearly a text speaks of a file.
enum class Mention { none, similar, by_name, exact };

/// The words of a message, less paths and numbers, which change from run to run.
class Words {
 public:
  explicit Words(const Strings& lines);

  /// `package` has the file; it may be empty.
  Mention mention_of(const Miss& miss, const std::string& package) const;

  bool operator==(const Words&) const = default;

 private:
  Mention mention_of(const std::string& name) const;

  std::set<std::string> words_;
  std::set<std::string> stems_;
  std::set<std::string> bare_stems_;
};

}  // namespace underpin
