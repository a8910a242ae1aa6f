// Some libraries have /usr compiled in, and find their files in a prefix only through a variable.
// In a prefix such a library depends on a copy of this one, which sets the variables when it is
// loaded. So a program that uses it needs no help to start. It needs glibc 2.17 and nothing else.

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "system/variable_table.h"

extern "C" {
/// underpin writes over this in each copy. It is exported so that no compiler takes it for a
/// constant.
std::array<char, underpin::variable_table_size> underpin_variable_table = {UNDERPIN_TABLE_MARK};
}

namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): the libraries that depend on this one set variables too
void append_to(const char* name, const char* folder) {
  const char* const old = std::getenv(name);
  char* longer = nullptr;
  if (old == nullptr || *old == '\0') {
    setenv(name, folder, 1);
  } else if (std::strstr(old, folder) == nullptr && asprintf(&longer, "%s:%s", old, folder) >= 0) {
    setenv(name, longer, 1);
    std::free(longer);
  }
}

[[gnu::constructor]] void set_variables() {
  for (const char* entry = underpin_variable_table.data(); *entry != '\0';) {
    const char* const name = entry + 1;
    const char* const value = name + std::strlen(name) + 1;
    if (*entry == underpin::variable_is_list) {
      append_to(name, value);
    } else {
      setenv(name, value, 0);
    }
    entry = value + std::strlen(value) + 1;
  }
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace
