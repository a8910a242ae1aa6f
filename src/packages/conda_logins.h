#pragma once

#include "system/environment.h"

namespace underpin {

/// A channel's URL without its user and password, and without its token, /t/TOKEN.
std::string without_login(const std::string& url);

/// The URLs with a password or a token that the user has configured. The solvers print those
/// masked, decoded or not at all, so a URL of theirs has to be completed before it can be used.
class CondaLogins {
 public:
  /// Takes them from the text of a configuration file or a variable. The first has precedence.
  void read(std::string_view text, const Environment& environment);

  /// With the login of the longest configured URL that it lies under.
  std::string complete(const std::string& url) const;

 private:
  Strings urls_;
};

}  // namespace underpin
