#include "system/memory_program.h"

#include <sys/mman.h>

#include "base/error.h"

namespace underpin {

MemoryProgram::MemoryProgram(std::string_view content)
    : file_(memfd_create("underpin-probe", MFD_CLOEXEC)) {
  if (!file_ || !write_fully(file_.get(), content)) {
    throw os_error("make", "a program in memory");
  }
}

}  // namespace underpin
