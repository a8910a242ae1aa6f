#pragma once

#include "base/error.h"
#include "base/text.h"

namespace underpin {

/// The items of options that may be repeated and may each hold a list.
inline Strings comma_separated(const Strings& lists) {
  Strings items;
  for (const std::string& list : lists) {
    std::ranges::for_each(split(list, ","), [&](auto item) { items.emplace_back(trim(item)); });
  }
  return items;
}

/// The same for --import. An Error for an item that is no module's name.
inline Strings module_names(const Strings& lists) {
  Strings modules = comma_separated(lists);
  for (const std::string& module : modules) {
    if (contains(split(module, "."), "") || module.find_first_of("/ -") != std::string::npos) {
      throw Error(
          format("`{}` is not the name of a Python module; use the name that follows `import` in "
                 "Python, such as `--import sklearn` for scikit-learn",
                 module));
    }
  }
  return modules;
}

}  // namespace underpin
