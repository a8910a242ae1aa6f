#pragma once

#include <exception>
#include <memory>
#include <string>

#include "loader/companions.h"
#include "loader/provider_index.h"
#include "python/installation.h"
#include "why/attempt.h"

namespace underpin {

/// A Python, started.
struct PythonHost {
  PythonInstallation installation;
  Process process;
};

/// Whether Python could import the file as a module.
bool is_extension_module(const fs::path& path, const ElfFile& file);

/// A library has no verdict by itself: extension modules and plug-ins take symbols from the program
/// that opens them. This finds that program, and opens the library in it. Threads may share it.
class LibraryHosts {
 public:
  /// An Error if the question names a host or a Python that is not there.
  LibraryHosts(Loader& loader, const WhyQuestion& question);

  LoadAttempt open(const std::string& path);

  /// The same, if it loads once some other libraries have been opened.
  std::optional<LoadAttempt> open_after(const std::string& path, const CandidatesFor& libraries);

  /// The same in the first of `programs` that has what the library lacks in the process `alone`.
  std::optional<LoadAttempt> open_in_one_of(const std::string& path, const Process& alone,
                                            const CandidatesFor& programs);

  /// The one that the question names, or else the one on PATH. An Error if there is none.
  const PythonHost& chosen_python();

  /// The same, or null.
  const PythonHost* any_python();

  /// The one that would load a library; null if it has nothing to do with any that is here.
  const PythonHost* python_for(const fs::path& path);

 private:
  struct PythonStart {
    std::optional<PythonHost> host;
    std::exception_ptr failure;
  };

  const PythonStart& start_python(const std::string& name);
  const PythonHost* python_called(const std::string& name);
  CandidatesFor programs_near(const std::string& plugin);
  CandidatesFor libraries_that_python_may_open(const fs::path& path, const PythonHost& python);
  ProviderIndex* libraries_in(const fs::path& folder);
  ProviderIndex* programs_in(const fs::path& folder);

  Loader& loader_;
  std::string named_python_;
  std::optional<Process> named_host_;
  SharedCache<std::string, PythonStart> pythons_;
  SharedCache<fs::path, std::unique_ptr<ProviderIndex>> libraries_;
  SharedCache<fs::path, std::unique_ptr<ProviderIndex>> programs_;
};

}  // namespace underpin
