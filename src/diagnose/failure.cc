#include "diagnose/failure.h"

#include "base/pattern.h"

namespace underpin {
namespace {

/// The user's variables, with those that the command itself assigns.
Environment variables_in_sight(const Failure& failure) {
  static const Pattern assignment(R"(^(?P<name>[A-Za-z_]\w*)=(?P<value>.+))");
  Environment environment = failure.user_environment;
  for (const std::string& word : failure.words()) {
    if (auto groups = assignment.match(word); groups && !environment.get((*groups)["name"])) {
      environment.set((*groups)["name"], replace_all((*groups)["value"], "$PWD", "."));
    }
  }
  return environment;
}

}  // namespace

Supplier& Failure::supplier() const {
  if (!made_supplier) {
    made_supplier =
        std::make_shared<Supplier>(environment, variables_in_sight(*this), fix_command());
  }
  return *made_supplier;
}

PackageLookup& Failure::packages() const {
  if (!lookup) {
    lookup = std::make_shared<PackageLookup>(user_environment);
  }
  return *lookup;
}

fs::path Failure::folder_entered() const {
  const Strings all = words();
  const auto option = std::ranges::adjacent_find(all, [](const auto& word, const auto& next) {
    return (word == "cd" || word == "-C" || word == "--build") && is_folder(next);
  });
  return option == all.end() ? fs::path() : real_path(*std::next(option));
}

Paths Failure::files_called(const std::string& path) const {
  Paths files;
  for (const fs::path& file : {fs::path(path), folder_entered() / path}) {
    if (is_file(file)) {
      append_once(files, real_path(file));
    }
  }
  return files;
}

Strings words_of_command(const Strings& command) {
  Strings all;
  for (const std::string& argument : command) {
    for (const std::string_view word : split(argument, " \t\n;&|(),\"'")) {
      if (!word.empty()) {
        all.emplace_back(word);
      }
    }
  }
  return all;
}

}  // namespace underpin
