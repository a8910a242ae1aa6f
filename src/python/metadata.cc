#include "python/metadata.h"

#include "base/pattern.h"
#include "base/platform.h"
#include "python/versions.h"

namespace underpin {
namespace {

/// The condition after a requirement's semicolon. A part that cannot be told counts as false.
class MarkerReader {
 public:
  MarkerReader(std::string_view marker, PythonAbi python, std::string_view extra)
      : python_(python), extra_(normal_project_name(extra)) {
    static const Pattern token(R"(('[^']*'|"[^"]*"|[()]|[<>=!~]+|[\w.]+))");
    tokens_ = token.find_all(marker);
  }

  bool holds(std::size_t depth = 0) {
    bool any = false;
    do {
      bool all = true;
      do {
        all = term_holds(depth) && all;
      } while (take("and"));
      any = any || all;
    } while (take("or"));
    return any;
  }

 private:
  static constexpr std::size_t deepest = 50;

  bool term_holds(std::size_t depth) {
    if (depth < deepest && take("(")) {
      const bool result = holds(depth + 1);
      return take(")") && result;
    }
    const std::string name = next();
    const bool is_negated = take("not");
    const std::string relation = next();
    const auto left = value_of(name);
    const auto right = value_of(next());
    if (!left || !right) {
      return false;
    }
    if (relation == "in") {
      return contains_text(*right, *left) != is_negated;
    }
    if (name.starts_with("python_")) {
      return meets_specifiers(*left, relation + *right);
    }
    const bool is_equal = *left == (name == "extra" ? normal_project_name(*right) : *right);
    return relation == (is_equal ? "==" : "!=");
  }

  std::optional<std::string> value_of(const std::string& word) const {
    if (word.starts_with('"') || word.starts_with('\'')) {
      return word.substr(1, word.size() - 2);
    }
    // The files do not show the last number, and markers ask for the first releases of a series.
    const std::map<std::string_view, std::string> values = {
        {"python_version", format("3.{}", python_.minor)},
        {"python_full_version", format("3.{}.99", python_.minor)},
        {"sys_platform", "linux"},
        {"platform_system", "Linux"},
        {"os_name", "posix"},
        {"platform_machine", std::string(host_processor)},
        {"implementation_name", "cpython"},
        {"platform_python_implementation", "CPython"},
        {"extra", extra_}};
    const auto found = values.find(word);
    return found == values.end() ? std::nullopt : std::optional(found->second);
  }

  std::string next() { return position_ < tokens_.size() ? tokens_[position_++] : ""; }

  bool take(std::string_view token) {
    const bool is_next = position_ < tokens_.size() && tokens_[position_] == token;
    position_ += is_next ? 1 : 0;
    return is_next;
  }

  PythonAbi python_;
  std::string extra_;
  Strings tokens_;
  std::size_t position_ = 0;
};

}  // namespace

std::string normal_project_name(std::string_view name) {
  std::string normal;
  for (const unsigned char c : name) {
    normal += c == '-' || c == '.' ? '_' : static_cast<char>(std::tolower(c));
  }
  return normal;
}

std::optional<Requirement> Requirement::parse(std::string_view line) {
  static const Pattern form(
      R"(^\s*(?P<name>[A-Za-z0-9][\w.-]*)\s*(?:\[(?P<extras>[^\]]*)\])?)"
      R"([\s(]*(?P<specifiers>[<>=!~][\w\s<>=!~.,*+-]*)?[^;]*(?:;(?P<marker>.*))?)");
  auto groups = form.match(line);
  if (!groups) {
    return std::nullopt;
  }
  Requirement requirement{.name = (*groups)["name"],
                          .specifiers = replace_all(trim((*groups)["specifiers"]), " ", ""),
                          .marker = std::string(trim((*groups)["marker"]))};
  const std::string extras = replace_all((*groups)["extras"], ",", " ");
  for (const std::string_view extra : words(extras)) {
    requirement.extras.emplace_back(extra);
  }
  return requirement;
}

bool Requirement::applies_to(PythonAbi python, std::string_view extra) const {
  return marker.empty() || MarkerReader(marker, python, extra).holds();
}

Metadata Metadata::parse(std::string_view text) {
  Metadata metadata;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.empty() || line == "\r") {  // the description follows
      break;
    }
    const std::string_view value = trim(line.substr(line.find(':') + 1));
    if (line.starts_with("Name:")) {
      metadata.name = value;
    } else if (line.starts_with("Version:")) {
      metadata.version = value;
    } else if (auto requirement =
                   line.starts_with("Requires-Dist:") ? Requirement::parse(value) : std::nullopt) {
      metadata.requirements.push_back(std::move(*requirement));
    }
  }
  return metadata;
}

Strings required_projects(std::string_view metadata) {
  Strings names;
  for (const Requirement& requirement : Metadata::parse(metadata).requirements) {
    if (!contains_text(requirement.marker, "extra")) {
      names.push_back(normal_project_name(requirement.name));
    }
  }
  return names;
}

}  // namespace underpin
