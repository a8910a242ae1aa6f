#include "audit/project_files.h"

#include "cmake/project.h"

namespace underpin {
namespace {

constexpr std::size_t most_project_bytes = 100'000'000;

std::string reversed(const std::string& text) { return {text.rbegin(), text.rend()}; }

}  // namespace

const CmakeCommand* command_at(const Place& place) {
  if (!place.is_exact()) {
    return nullptr;
  }
  const auto& commands = place.file->script.commands;
  const auto next = std::ranges::upper_bound(commands, place.line, {}, &CmakeCommand::line);
  const bool has_it = next != commands.begin() && !next[-1].arguments.empty() &&
                      next[-1].arguments.front().text.data() <= place.text.data();
  return has_it ? &next[-1] : nullptr;
}

void ProjectFiles::read_all() {
  constexpr std::array other_names = {"/deps.txt", "/.gitmodules", "/underpin.toml"};
  std::size_t bytes = 0;
  const bool is_complete = walk_sources(top_, [&](const fs::path& file) {
    const auto is_named = [&](std::string_view name) { return file.native().ends_with(name); };
    if ((is_cmake_file(file) || std::ranges::any_of(other_names, is_named)) && is_file(file)) {
      add(file.lexically_relative(top_), read_file(file, largest_cmake_file));
      bytes += files_.back().text.size();
    }
    if (bytes > most_project_bytes) {
      throw Error(
          format("the CMake files in {} are larger than the limit of {}; pass one of its "
                 "subfolders instead",
                 top_, human_size(most_project_bytes)));
    }
  });
  if (!is_complete) {
    throw Error(
        format("{} has too many files to search; pass one of its subfolders instead", top_));
  }
}

void ProjectFiles::add(const std::string& name, std::string text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw Error(format("{} is in UTF-16, which CMake does not read; save it as UTF-8", name));
  }
  ProjectFile& file = files_.emplace_back(ProjectFile{top_ / name, name, std::move(text)});
  if (is_cmake_file(file.path)) {
    file.script = read_cmake_script(file.text);
  }
  by_reversed_path_[reversed(file.path)] = &file;
}

const ProjectFile* ProjectFiles::at(const fs::path& path) const {
  const auto found = by_reversed_path_.find(reversed(path.lexically_normal()));
  return found == by_reversed_path_.end() ? nullptr : found->second;
}

bool ProjectFiles::has_one_ending_in(const std::string& ending) const {
  const std::string key = reversed(ending);
  const auto first = by_reversed_path_.lower_bound(key);
  return first != by_reversed_path_.end() && first->first.starts_with(key);
}

const ProjectFile* ProjectFiles::only_one_ending_in(const std::string& ending) const {
  const std::string key = reversed(ending);
  const auto fits = [&](auto entry) {
    return entry != by_reversed_path_.end() && entry->first.starts_with(key);
  };
  const auto first = by_reversed_path_.lower_bound(key);
  return fits(first) && !fits(std::next(first)) ? first->second : nullptr;
}

}  // namespace underpin
