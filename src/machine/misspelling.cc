#include "machine/misspelling.h"

#include <array>
#include <cctype>

namespace underpin {
namespace {

constexpr auto well_known_variables = std::to_array<std::string_view>(
    {"LD_LIBRARY_PATH", "LIBRARY_PATH", "LD_RUN_PATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
     "CPATH", "PATH", "FPATH", "CDPATH", "VPATH"});

std::string in_upper_case(std::string_view name) {
  std::string upper;
  for (const char c : name) {
    upper += static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  }
  return upper;
}

/// LD_LIB_PATH and LD_LIBRARY are short for LD_LIBRARY_PATH.
bool is_short_for(std::string_view written, std::string_view meant) {
  const auto parts = split(written, "_");
  const auto full_parts = split(meant, "_");
  auto full = full_parts.begin();
  for (const std::string_view part : parts) {
    full = std::find_if(full, full_parts.end(), [&](std::string_view word) {
      return !part.empty() && word.starts_with(part);
    });
    if (full++ == full_parts.end()) {
      return false;
    }
  }
  return parts.size() > 1 && parts.front() == full_parts.front();
}

struct Reading {
  fs::path folder;
  std::optional<NearMiss::Kind> slip;  ///< why a tool does not read the entry so
};

Reading read_as_meant(const fs::path& entry, const Environment& environment) {
  Reading reading{entry};
  if (const std::string& text = entry.native(); text.size() > 1 && text.ends_with('\r')) {
    reading = {text.substr(0, text.size() - 1), NearMiss::Kind::carriage_return};
  }
  const fs::path first = *reading.folder.begin();
  if (const auto home = environment.home();
      home && (first == "~" || first == "$HOME" || first == "${HOME}")) {
    reading = {home->native() + reading.folder.native().substr(first.native().size()),
               NearMiss::Kind::unexpanded_home};
  }
  if (contains_text(reading.folder.filename().native(), ".so") && is_file(reading.folder)) {
    reading = {reading.folder.parent_path(), NearMiss::Kind::file_inside};
  }
  return reading;
}

}  // namespace

bool is_misspelling_of(std::string_view written, std::string_view meant) {
  if (contains(well_known_variables, written) || written.size() > 3 * meant.size()) {
    return false;
  }
  const std::string upper = in_upper_case(written);
  // By their letters, these would be taken for the variable that only C reads.
  if (upper == "CPP_INCLUDE_PATH" || upper == "CXX_INCLUDE_PATH") {
    return meant == "CPLUS_INCLUDE_PATH";
  }
  if (upper == "INCLUDE_PATH") {
    return meant == "CPATH";
  }
  const std::size_t allowed_slips = std::clamp<std::size_t>(meant.size() / 5, 1, 3);
  return edit_distance(upper, meant) <= allowed_slips || is_short_for(upper, meant);
}

Paths folders_meant_by(const Environment& environment, std::string_view variable) {
  Paths folders;
  for (const fs::path& entry : environment.path_list(variable)) {
    folders.push_back(read_as_meant(entry, environment).folder);
  }
  return folders;
}

std::optional<NearMiss> find_near_miss(const Environment& environment, std::string_view variable,
                                       const fs::path& folder) {
  const fs::path wanted = real_path(folder);
  std::optional<NearMiss> above;
  for (const fs::path& entry : environment.path_list(variable)) {
    const auto [meant, slip] = read_as_meant(entry, environment);
    if (!is_folder(meant)) {
      continue;
    }
    if (slip && real_path(meant) == wanted) {
      return NearMiss{*slip, entry};
    }
    if (!slip && real_path(meant) == real_path(folder.parent_path())) {
      above = {NearMiss::Kind::folder_above, entry};
    }
  }
  return above;
}

std::vector<Misspelling> find_misspellings(const Environment& environment, std::string_view meant) {
  std::vector<Misspelling> found;
  for (const auto& [name, value] : environment.variables()) {
    if (!value.empty() && is_misspelling_of(name, meant)) {
      found.push_back({name, std::string(meant), folders_meant_by(environment, name)});
    }
  }
  return found;
}

}  // namespace underpin
