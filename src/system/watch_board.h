#pragma once

#include <array>
#include <atomic>
#include <cstdint>

/// The memory that underpin shares with the library of probes/watcher/, which every watched process
/// loads. A write to it is no system call, cannot block and needs no room on a disk.
namespace underpin::watch {

/// One search of one process, for as long as it has found nothing.
struct Slot {
  enum class Kind : std::uint8_t {
    empty,
    file,
    loaded_library,
    python_code,
    moved_file,  ///< a program of the project's prefix has sought under /usr what lies in the
                 ///< prefix
  };

  Kind kind;
  std::uint16_t folders;  ///< how many it has tried
  std::uint32_t order;    ///< among all searches of the run
  std::uint32_t step;     ///< how many watched programs had started by then
  std::array<char, 32> program;
  /// Each ends in NUL, and an empty one ends the list. For a file they are the paths that tell most
  /// about its name. For Python they are the interpreter and the code.
  std::array<char, 468> texts;
};

struct Board {
  /// The first half keeps the start of a long run, and the second is reused for its end.
  static constexpr std::uint32_t size = 32768;

  std::uint64_t token;
  std::atomic<std::uint32_t> steps;
  std::atomic<std::uint32_t> searches;
  std::atomic<std::uint32_t> taken;
  std::array<Slot, size> slots;

  Slot& take_slot() {
    const std::uint32_t number = taken++;
    return slots[number < size ? number : (size / 2) + (number % (size / 2))];
  }
};

/// underpin writes this into its copy of the library, so the command gets no variable for it.
struct Settings {
  static constexpr std::array<char, 16> unset = {"underpin-watch"};

  std::array<char, 16> mark = unset;
  std::uint64_t token = 0;  ///< in another IPC namespace, `board` may be someone else's memory
  int board = -1;           ///< for shmat
  std::array<char, 512> variable = {};  ///< LD_PRELOAD=PATH
};

}  // namespace underpin::watch
