#pragma once

#include <optional>
#include <string>

#include "loader/binder.h"
#include "loader/library_files.h"
#include "loader/process.h"
#include "system/environment.h"

namespace underpin {

/// The target is for an architecture or a C library whose loader is not modelled, so there is no
/// verdict to give.
class NotModelled : public Error {
 public:
  using Error::Error;
};

/// A model of glibc's dynamic loader. It only reads files; nothing that it inspects is run.
/// It remembers every file and folder that it has seen, so make a new one after they change.
/// Threads may share one, each with processes of its own.
///
/// All but dlopen() throw NotModelled.
class Loader {
 public:
  explicit Loader(Environment environment, Root root = {});

  /// start() for a program, and open_library() for anything else.
  Process load(const fs::path& path);

  /// What happens between execve and main.
  Process start(const fs::path& program);

  /// A program that has no search path, needs only libc and calls dlopen(`library`, RTLD_NOW).
  Process open_library(const fs::path& library);

  /// That program before the call.
  Process minimal_host(const Architecture& architecture);

  enum class Visibility { local, global };

  /// dlopen(`name`, RTLD_NOW) as called from `caller`. A name without a slash is searched for.
  /// Returns the object unless it cannot even be mapped. The objects of a failed call stay in the
  /// process, so that its problems can point at them.
  std::optional<ObjectId> dlopen(Process& process, const std::string& name, ObjectId caller = 0,
                                 Visibility visibility = Visibility::local);

  /// The file at which the search for `soname` stops if no RPATH or RUNPATH has a say.
  std::optional<Candidate> resolve(const std::string& soname, const Architecture& architecture);

  const Environment& environment() const { return environment_; }
  const Root& root() const { return files_.root(); }
  LibraryFiles& files() { return files_; }

  /// start() for a file that is open already.
  Process start(const fs::path& program, std::shared_ptr<const ElfFile> file);

 private:
  bool add_interpreter(Process& process, const std::string& path, const Architecture& architecture);
  void load_at_start(Process& process);

  Environment environment_;
  LibraryFiles files_;
  Binder binder_;
  std::string preload_file_;
};

}  // namespace underpin
