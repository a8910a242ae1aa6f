#pragma once

#include "diagnose/failure.h"
#include "machine/tools.h"
#include "model/finding.h"

namespace underpin {

/// The copies of a well-known build tool that tell their version. For any other name there are
/// none, so that no log can choose what is run.
ToolCopies copies_of_tool(const std::string& name, const Failure& failure);

/// The same, which it also names in `finding`.
ToolCopies list_tools(Finding& finding, const std::string& name, const Failure& failure);

/// Those whose version fits, newest first.
ToolCopies tools_that(ToolCopies tools,
                      const std::function<bool(const std::string& version)>& fits);

/// Puts a GCC first on PATH under all its usual names. `folder` has it, as `g++` spelt in
/// `file_name`.
Effects effects_of_using_gcc(Exposure::Base base, const fs::path& folder,
                             const std::string& file_name, const Failure& failure);

/// What a program in conda-forge's `package` of such `versions` is asked for as.
Need conda_program(const std::string& name, const std::string& package,
                   const std::string& versions);

}  // namespace underpin
