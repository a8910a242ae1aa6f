#include <set>

#include "builds/declared.h"
#include "cmake/project.h"
#include "cmake/syntax.h"
#include "knowledge/providers.h"

namespace underpin {
namespace {

/// Ordered so that `and` is the lesser of two, and `or` the greater.
enum class Truth { no, unknown, yes };

Truth opposite(Truth truth) {
  return truth == Truth::unknown ? truth : truth == Truth::yes ? Truth::no : Truth::yes;
}

Truth truth_of_value(std::string_view value) {
  if (contains(value, '$')) {
    return Truth::unknown;
  }
  return is_cmake_false(value) ? Truth::no : Truth::yes;
}

/// Follows a project from its top file, as far as the options alone decide the way.
class CmakeReader {
 public:
  CmakeReader(fs::path top, const BuildOptions& options, CmakeCache cache)
      : top_(std::move(top)), cache_(std::move(cache)) {
    for (const auto& [name, value] : options.definitions()) {
      variables_[name] = truth_of_value(value);
    }
    const auto is_module = [](std::string_view name) { return name.ends_with(".cmake"); };
    for (const fs::path& file : find_sources(top_, is_module).files) {
      modules_.emplace(file.stem(), file);
    }
  }

  Declarations read() && {
    read_file(top_ / "CMakeLists.txt", top_, Truth::yes);
    return std::move(declared_);
  }

 private:
  struct Block {
    Truth outside;
    Truth taken_before = Truth::no;  ///< by an earlier branch
  };

  void read_file(const fs::path& file, const fs::path& folder, Truth reached) {
    constexpr std::size_t most_files = 500;
    if (seen_.size() == most_files || !seen_.insert(real_path(file)).second) {
      return;
    }
    const std::string text = read_build_file(file);
    std::vector<Block> blocks;
    Truth goes_on = Truth::yes;
    for (const CmakeCommand& command : read_cmake_script(text).commands) {
      Strings words;
      for (const CmakeArgument& argument : command.arguments) {
        words.emplace_back(argument.text);
      }
      reached = follow_blocks(command.name, words, reached, blocks);
      if (command.name == "return") {
        goes_on = std::min(goes_on, opposite(reached));
      } else if (!words.empty() && std::min(reached, goes_on) != Truth::no) {
        see(command.name, words, folder, std::min(reached, goes_on));
      }
    }
  }

  Truth follow_blocks(const std::string& name, const Strings& words, Truth reached,
                      std::vector<Block>& blocks) const {
    if (contains(Strings{"if", "function", "macro", "foreach", "while"}, name)) {
      blocks.push_back({reached});
      if (name != "if") {
        return std::min(reached, Truth::unknown);
      }
    }
    if (blocks.empty()) {
      return reached;
    }
    Block& block = blocks.back();
    if (name == "if" || name == "elseif" || name == "else") {
      const Truth holds = name == "else" ? Truth::yes : evaluate(words);
      const Truth before = std::exchange(block.taken_before, std::max(block.taken_before, holds));
      return std::min({block.outside, opposite(before), holds});
    }
    if (name.starts_with("end")) {
      reached = block.outside;
      blocks.pop_back();
    }
    return reached;
  }

  /// Only variables, joined by AND, OR and NOT.
  Truth evaluate(const Strings& words) const {
    Truth result = Truth::yes;
    std::string joint = "AND";
    for (std::size_t i = 0; i < words.size(); i += 2) {
      const bool is_negated = words[i] == "NOT" && i + 1 < words.size();
      i += is_negated ? 1 : 0;
      const auto variable = variables_.find(words[i]);
      Truth value = variable == variables_.end() ? Truth::unknown : variable->second;
      value = is_negated ? opposite(value) : value;
      result = joint == "AND" ? std::min(result, value) : std::max(result, value);
      joint = i + 1 < words.size() ? words[i + 1] : "AND";
      if (joint != "AND" && joint != "OR") {
        return Truth::unknown;
      }
    }
    return result;
  }

  void see(const std::string& name, const Strings& words, const fs::path& folder, Truth reached) {
    const bool is_sure = reached == Truth::yes && !has_own_places_;
    if (name == "option") {
      see_option(words, is_sure);
    } else if (name == "set") {
      see_assignment(words, is_sure);
    } else if (name == "add_subdirectory") {
      read_file(folder / words[0] / "CMakeLists.txt", folder / words[0], reached);
    } else if (const auto module = modules_.find(fs::path(words[0]).stem());
               name == "include" && module != modules_.end()) {
      read_file(module->second, folder, reached);
    } else if (name == "find_package") {
      see_package(words, is_sure && contains(words, "REQUIRED"));
    } else if (name == "pkg_check_modules") {
      for (const Need& need : pkg_config_modules(join({words.begin() + 1, words.end()}, " "))) {
        declared_.push_back({need, is_sure && contains(words, "REQUIRED")});
      }
    } else if ((name == "project" || name == "enable_language") && contains(words, "Fortran")) {
      declared_.push_back(
          {{Need::Kind::program, "gfortran"}, is_sure && !contains(words, "OPTIONAL"), "Fortran"});
    }
  }

  void see_option(const Strings& words, bool is_sure) {
    const std::string& name = words[0];
    const std::string value = cache_.contains(name) ? cache_[name]
                              : words.size() > 2    ? words[2]
                                                    : "";
    if (variables_
            .emplace(name, is_sure && !matches_any(turned_off_, name) ? truth_of_value(value)
                                                                      : Truth::unknown)
            .second) {
      options_.push_back(name);
    }
  }

  void see_assignment(const Strings& words, bool is_sure) {
    if (words.size() < 2 || (contains(words, "CACHE") && !contains(words, "FORCE"))) {
      return;
    }
    const std::string& name = words[0];
    has_own_places_ = has_own_places_ || (is_sure && name == "ENV{PKG_CONFIG_PATH}");
    variables_[name] = is_sure && words.size() == 2 ? truth_of_value(words[1]) : Truth::unknown;
    if (contains(name, '$') && lower_case(words[1]) == "off") {
      turned_off_.push_back(name.substr(0, name.find('$')) + '*');
      for (const std::string& option : options_) {
        variables_[option] =
            matches_glob(turned_off_.back(), option) ? Truth::unknown : variables_[option];
      }
    }
  }

  void see_package(const Strings& words, bool is_required) {
    const std::string& package = words[0];
    const bool has_module = !contains(words, "CONFIG") && !contains(words, "NO_MODULE");
    std::optional<Need> need = has_module ? sought_by_find_module(package) : std::nullopt;
    if (const auto own = modules_.find("Find" + package);
        has_module && !need && own != modules_.end()) {
      need = first_header_in(own->second);
    }
    declared_.push_back(
        {need.value_or(Need{Need::Kind::cmake_package, package}), is_required, package});
    for (const std::string& part : package == "Boost" ? words : Strings()) {
      if (part == lower_case(part)) {
        declared_.push_back({{Need::Kind::link_library, "boost_" + part}, is_required});
      }
    }
  }

  static std::optional<Need> first_header_in(const fs::path& module) {
    for (const CmakeCall& call : parse_cmake(read_build_file(module), module)) {
      if (const Needs needs = call.name == "find_path" ? sought_by(call) : Needs();
          !needs.empty()) {
        return needs.front();
      }
    }
    return std::nullopt;
  }

  fs::path top_;
  CmakeCache cache_;
  Strings options_;     ///< those that the command leaves as they are
  Strings turned_off_;  ///< shell patterns, for computed names
  bool has_own_places_ = false;
  std::map<std::string, Truth> variables_ = {
      {"UNIX", Truth::yes}, {"WIN32", Truth::no},   {"MSVC", Truth::no},      {"MINGW", Truth::no},
      {"APPLE", Truth::no}, {"ANDROID", Truth::no}, {"EMSCRIPTEN", Truth::no}};
  std::map<std::string, fs::path> modules_;  ///< the project's own, by name
  std::set<fs::path> seen_;
  Declarations declared_;
};

}  // namespace

Declarations declared_for_cmake(const fs::path& folder, const BuildOptions& options,
                                const CmakeCache& cache) {
  return CmakeReader(folder, options, cache).read();
}

}  // namespace underpin
