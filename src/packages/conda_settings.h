#pragma once

#include "base/json.h"
#include "packages/conda_logins.h"
#include "system/download.h"

namespace underpin {

/// The user's configuration of conda, mamba or micromamba, as the tool itself reports it.
class CondaSettings {
 public:
  /// conda-forge, as a name below an address. The address is empty where the tool knows the name.
  struct Channel {
    std::string name = "conda-forge";
    std::string address = {};

    bool is_mirror() const { return name != "conda-forge" || !address.empty(); }
  };

  CondaSettings(fs::path tool, const Environment& environment);

  /// conda and mamba 1 take other options, and give other answers, than micromamba and mamba 2.
  bool is_classic() const { return is_classic_; }

  /// The first of the user's channels that is named after conda-forge.
  Channel channel() const;

  Paths package_caches() const;
  Connection connection_to(const std::string& url) const;
  std::string with_login(const std::string& url) const { return logins_.complete(url); }

 private:
  Json values_;
  bool is_classic_ = false;
  CondaLogins logins_;
};

}  // namespace underpin
