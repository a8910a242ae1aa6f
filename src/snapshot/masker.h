#pragma once

#include "system/environment.h"

namespace underpin {

/// Takes out of text what identifies or authenticates the user of an environment.
class Masker {
 public:
  /// What stands for the home folder. It is still an absolute path.
  static constexpr std::string_view home_mask = "/home/USER";

  /// Changes nothing.
  Masker() = default;
  explicit Masker(const Environment& environment);

  std::string operator()(std::string text) const;

  /// Whether a user or a host of this name shares it with systems, packages or folders.
  static bool is_common_name(std::string_view name);

  /// Whether a variable of this name may hold a credential.
  static bool names_secret(std::string_view variable);

 private:
  bool is_active_ = false;
  Strings secrets_;  ///< longest first
  Strings homes_;
  Strings users_;
};

}  // namespace underpin
