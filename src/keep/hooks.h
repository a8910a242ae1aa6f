#pragma once

#include "keep/record.h"
#include "repair/activation.h"

namespace underpin {

/// The scripts in a project's kept folder that set its variables and take them off again.
class KeptScripts {
 public:
  KeptScripts(const Project& project, const Environment& environment)
      : folder_(kept_folder_of(project.root(), environment)) {}

  fs::path activation() const { return folder_ / "activate.sh"; }
  fs::path deactivation() const { return folder_ / "deactivate.sh"; }

  void write(const Changes& changes) const;

  /// The file that a hook makes or edits. conda has a second one, in deactivate.d.
  fs::path file_of(const Hook& hook) const;

  /// Whether a shell with this environment has run the activation script.
  bool are_active_in(const Environment& environment) const {
    return environment.get("_UNDERPIN_" + key()).has_value();
  }

  bool is_attached(const Hook& hook) const;

  /// Both may be repeated.
  void attach(const Hook& hook) const;
  void detach(const Hook& hook) const;

 private:
  std::string key() const { return folder_.filename(); }
  std::string line_to_run(const fs::path& script) const;
  std::string without_own_lines(const fs::path& file) const;
  fs::path conda_file(const Hook& hook, std::string_view phase) const;

  fs::path folder_;
};

/// For a virtual or conda environment that this user can change.
std::optional<Hook> hook_for_environment(const fs::path& prefix);

/// For a new kernel. An Error if the name is not allowed, or the Python cannot be a kernel.
Hook hook_for_kernel(const std::string& name, const fs::path& python,
                     const Environment& environment);

}  // namespace underpin
