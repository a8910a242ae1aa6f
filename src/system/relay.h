#pragma once

#include <functional>
#include <string_view>

#include "system/last_run_output.h"
#include "system/process.h"
#include "system/repeatable_input.h"
#include "system/terminal.h"

namespace underpin {

struct RelayOptions {
  /// Where the child's standard output goes.
  Stream output = Stream::output;
  /// Null to let the child read underpin's standard input directly.
  RepeatableInput* input = nullptr;
  /// Unless it is null, standard output with a destination of its own goes through this.
  LastRunOutput* keeper = nullptr;
};

struct Relayed {
  Ending ending;
  double seconds = 0;
  /// The last thing that went to standard error's destination was no newline.
  bool left_line_open = false;
  /// The files that it wrote have dates between these.
  fs::file_time_type started = {};
  fs::file_time_type ended = {};
};

/// Runs the user's command as if underpin were not there, and shows `observe` what it prints.
///
/// An output that leads to a terminal goes through a pseudo-terminal, so that the child keeps its
/// colours and progress bars. That one only carries output: the child stays in the foreground of
/// the real terminal, which goes on serving input, passwords and job control. Outputs with one
/// destination share one channel and so keep their order.
Relayed relay(const Invocation& invocation, const RelayOptions& options,
              const std::function<void(Stream, std::string_view)>& observe);

}  // namespace underpin
