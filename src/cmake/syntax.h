#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace underpin {

struct CmakeArgument {
  enum class Form { unquoted, quoted, bracket };

  /// As written, without its quotes or brackets. It points into the file's text.
  std::string_view text;
  std::size_t line = 0;
  Form form = Form::unquoted;

  bool is(std::string_view keyword) const { return form == Form::unquoted && text == keyword; }
};

struct CmakeCommand {
  std::string name;  ///< in lower case
  std::size_t line = 0;
  std::vector<CmakeArgument> arguments;  ///< an inner parenthesis is one too
};

struct CmakeScript {
  std::vector<CmakeCommand> commands;
  /// Where a command starts that has no end, or 0. Nothing after that is read.
  std::size_t unclosed_line = 0;
};

/// Follows cmake-language(7), and passes over what is no command.
CmakeScript read_cmake_script(std::string_view text);

/// Whether CMake takes `value` as false.
bool is_cmake_false(std::string_view value);

}  // namespace underpin
