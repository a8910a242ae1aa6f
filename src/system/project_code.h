#pragma once

#include "system/process.h"

namespace underpin {

/// Tells a project's programs, which may be anyone's, from those that the user has chosen.
///
/// The project is the current folder, up to the top of the source tree that it lies in. The home
/// folder is never one. An absolute entry of PATH, as of an activated environment, is the user's
/// choice even inside a project, and so is the program that a variable such as CXX names.
class ProjectCode {
 public:
  /// `inputs` are files and folders whose source trees count too.
  explicit ProjectCode(const Environment& user, const Paths& inputs = {});

  bool includes(const fs::path& program) const;

  /// The same call, changed so that it picks up nothing of the project: it runs in the root folder,
  /// and no search path leads back. Nothing if the program itself is the project's.
  std::optional<Invocation> isolate(Invocation invocation) const;

 private:
  bool may_be_project(const fs::path& folder) const;
  bool is_in_project(const fs::path& path) const;

  fs::path home_;
  Paths places_;    ///< the current folder, and those of the inputs
  Paths projects_;  ///< the current folder, and the source trees around all places
  Paths chosen_;    ///< folders and programs
};

/// For a command that only reads. From now on, every program that this process starts is isolated,
/// and one of the project fails to start with EACCES.
void forbid_project_code(const Environment& user, const Strings& inputs = {});

/// What may be started in place of `invocation`.
std::optional<Invocation> permitted_form_of(const Invocation& invocation);

}  // namespace underpin
