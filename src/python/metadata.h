#pragma once

#include <string>
#include <string_view>

#include "base/text.h"
#include "python/extension_name.h"

namespace underpin {

/// In lower case and with underscores, as the name of a .dist-info folder starts.
std::string normal_project_name(std::string_view name);

/// A line such as `torch[optree] (>=2.1); python_version < "3.13"`.
struct Requirement {
  std::string name;
  Strings extras = {};
  std::string specifiers = {};
  std::string marker = {};

  /// Nothing if it does not start with a name. For a URL the specifiers are empty.
  static std::optional<Requirement> parse(std::string_view line);

  /// "torch>=2.1".
  std::string text() const { return name + specifiers; }

  /// Whether the marker surely holds for that Python on this machine, if the package is wanted
  /// with `extra`.
  bool applies_to(PythonAbi python, std::string_view extra = "") const;
};

/// The header of a METADATA or PKG-INFO file.
struct Metadata {
  std::string name;
  std::string version;
  std::vector<Requirement> requirements;

  static Metadata parse(std::string_view text);
};

/// The projects that a wheel's METADATA requires without any extra, by their normal names.
Strings required_projects(std::string_view metadata);

}  // namespace underpin
