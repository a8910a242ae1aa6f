// The library that `run` and `fix` preload, to see what a command looks for in vain.
//
// It must never change what the command does. So it only observes calls and passes them on, takes
// LD_PRELOAD out of the environment before main starts, and puts it back only for a program that
// is sure to load it. It allocates nothing, keeps no file open, and needs only glibc 2.17.
#pragma once

#include <string_view>

#include "system/watch_board.h"

/// Gives a function the name of one in the C library, without a clash with that one's declaration.
#define IN_PLACE_OF(name) asm(name) __attribute__((visibility("default")))

namespace underpin::watch {

/// The function that one of ours stands in front of.
struct Next {
  const char* name;
  void* address = nullptr;

  /// Another library's constructor may get here before ours has run.
  template <typename Result, typename... Arguments>
  Result call(Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(address != nullptr ? address
                                                                         : find())(arguments...);
  }

  void* find();
};

/// All of these are found at the start, because dlsym clears what dlerror has to say.
#define NEXT(variable, name) \
  __attribute__((section("next_functions"), used)) constinit Next variable { name }

/// LD_PRELOAD=PATH; null if this process is not watched.
const char* variable_for_children();

/// These keep errno as it is.
void note_missing(std::string_view path, Slot::Kind kind = Slot::Kind::file);
void note_found(std::string_view path);

void start_noting(Board& board, int count, char** arguments);

}  // namespace underpin::watch
