#pragma once

#include <map>

#include "base/text.h"

namespace underpin {

/// Something that a command line asks a build to have.
struct Feature {
  std::string option;  ///< as it is written, such as --with-ssl=gnutls
  std::string name;    ///< such as gnutls
};

/// What the words of a command tell a configure step.
class BuildOptions {
 public:
  explicit BuildOptions(const Strings& words);

  const std::vector<Feature>& features() const { return features_; }

  /// Each -DNAME=VALUE.
  const std::map<std::string, std::string, std::less<>>& definitions() const {
    return definitions_;
  }

  /// Whether it shows the build where a package is, takes options from a file, or builds for
  /// another machine. Then the build files and the usual folders do not tell what is missing.
  bool names_own_places() const { return names_own_places_; }

 private:
  void add_feature(const std::string& option, const std::string& name, const std::string& value);

  std::vector<Feature> features_;
  std::map<std::string, std::string, std::less<>> definitions_;
  bool names_own_places_ = false;
};

/// "on", "yes", "enabled" and the like.
bool means_on(std::string_view value);

}  // namespace underpin
