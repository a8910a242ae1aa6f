#include "supply/variable_changes.h"

#include "base/escape.h"

namespace underpin {
namespace {

Remedy shell_change(std::string summary, std::string command, std::vector<Exposure> exposures) {
  return {std::move(summary), std::move(command), false, Adjust{{std::move(exposures)}}};
}

Exposure entry_change(const std::string& variable, Exposure::Mode mode, const fs::path& entry) {
  return entry.is_absolute() ? Exposure{variable, mode, Exposure::Base::machine, entry}
                             : Exposure{variable, mode, Exposure::Base::none, {}, {}, {}, entry};
}

}  // namespace

Remedy set_variables(std::string summary, const Assignments& assignments) {
  std::string command = "export";
  std::vector<Exposure> exposures;
  for (const auto& [name, value] : assignments) {
    command += format(" {}={}", name, shell_quote(value));
    exposures.push_back(Exposure::setting(name, value));
  }
  return shell_change(std::move(summary), command, exposures);
}

Remedy add_flag_to(std::string summary, const std::string& variable, const std::string& flag) {
  return shell_change(std::move(summary),
                      format("export {0}=\"${{{0}:+${0} }}\"{1}", variable, shell_quote(flag)),
                      {entry_change(variable, Exposure::Mode::add_word, flag)});
}

Remedy put_first_on(std::string summary, const std::string& variable, const fs::path& folder) {
  return shell_change(std::move(summary), shell_prepend(variable, folder.native()),
                      {entry_change(variable, Exposure::Mode::prepend, folder)});
}

Remedy put_last_on(std::string summary, const std::string& variable, const Paths& folders) {
  std::vector<Exposure> exposures;
  for (const fs::path& folder : folders) {
    exposures.push_back(entry_change(variable, Exposure::Mode::append, folder));
  }
  return shell_change(std::move(summary),
                      shell_append(variable, join({folders.begin(), folders.end()}, ":")),
                      exposures);
}

Remedy take_off(std::string summary, const std::string& variable, const fs::path& unwanted,
                const Environment& variables, const std::optional<fs::path>& replacement) {
  const std::string value = variables.get(variable).value_or("");
  Strings kept;
  std::vector<Exposure> exposures;
  for (const fs::path entry : split(value, list_separators(variable))) {
    if (entry / "" == unwanted / "") {
      append_once(exposures, entry_change(variable, Exposure::Mode::remove, entry));
    } else {
      kept.push_back(entry);
    }
  }
  if (replacement) {
    append_once(kept, replacement->native());
    exposures.push_back(entry_change(variable, Exposure::Mode::append, *replacement));
  }
  const std::string list = join(kept, ":");
  return shell_change(
      std::move(summary),
      list.empty() ? "unset " + variable : format("export {}={}", variable, shell_quote(list)),
      exposures);
}

}  // namespace underpin
