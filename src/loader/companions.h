#pragma once

#include <functional>
#include <optional>
#include <string>

#include "loader/loader.h"

namespace underpin {

/// A library, opened in some process.
struct Opened {
  Process process;
  std::optional<ObjectId> library;  ///< nothing if it could not be mapped
  Strings companions = {};          ///< what had to be opened before it
};

/// Whether `library` is sound and no second copy of one that the process has. If such a copy has
/// what the process lacks, then the wrong copy has won, and that is the fault.
bool could_join(const Process& process, const ElfFile& library);

/// Many libraries are never meant to load alone: their user first opens others, with RTLD_GLOBAL.
/// Only running its code would show which. This asks whether some of `candidates` would do, and
/// answers nothing if `library` fails in `host` even with their help.
std::optional<Opened> open_with_companions(Loader& loader, const Process& host,
                                           const std::string& library, const Strings& candidates);

/// The files to try against a problem, best first.
using CandidatesFor = std::function<Strings(const Problem&)>;

/// The same where there are too many candidates to try them all.
std::optional<Opened> open_with_companions(Loader& loader, const Process& host,
                                           const std::string& library,
                                           const CandidatesFor& candidates_for);

/// Whether the name has `.so` at its end or before a version.
bool is_named_like_library(std::string_view path);

/// The files under `folder` that are named like shared libraries.
Strings libraries_under(const fs::path& folder, const Root& root);

}  // namespace underpin
