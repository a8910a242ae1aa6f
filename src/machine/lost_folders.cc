#include "machine/lost_folders.h"

#include "base/pattern.h"
#include "machine/misspelling.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

/// Drops the quotes, and fills in the variables that are known.
std::string expand_assigned_value(std::string value, const Environment& known) {
  static const Pattern reference(R"((\$\{\w+\}|\$\w+))");
  constexpr std::size_t most_references = 16;
  constexpr std::size_t longest_value = 16384;
  std::erase_if(value, [](char c) { return c == '"' || c == '\'' || c == '\r'; });
  Strings references = reference.find_all(value);
  references.resize(std::min(references.size(), most_references));
  for (const std::string& written : references) {
    std::string name = written;
    std::erase_if(name, [](char c) { return c == '$' || c == '{' || c == '}'; });
    value.replace(std::min(value.find(written), value.size()), written.size(),
                  known.get(name).value_or("").substr(0, longest_value));
  }
  return value;
}

}  // namespace

std::vector<LostFolder> find_lost_folders(const Environment& environment,
                                          const std::string& variable) {
  const Paths present = environment.path_list(variable);
  std::vector<LostFolder> lost;
  for (const fs::path& path : scripts_in_sight(environment)) {
    int unreadable = 0;
    const MappedFile file(path, unreadable);
    Environment known = environment;
    for (const auto& [line, name, value] :
         parse_assignments(file.bytes().substr(0, largest_start_up_file))) {
      known.unset(variable);
      known.set(name, expand_assigned_value(value, known));
      for (const fs::path& folder : name == variable ? folders_meant_by(known, name) : Paths()) {
        if (folder.is_absolute() && !contains(present, folder)) {
          lost.push_back({folder, {path.lexically_normal(), line}});
        }
      }
    }
  }
  return lost;
}

}  // namespace underpin
