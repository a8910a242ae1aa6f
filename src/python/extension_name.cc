#include "python/extension_name.h"

#include <charconv>

#include "base/format.h"
#include "base/text.h"

namespace underpin {

std::optional<PythonAbi> PythonAbi::parse(std::string_view text) {
  if (!text.starts_with('3')) {
    return std::nullopt;
  }
  text.remove_prefix(text.starts_with("3.") ? 2 : 1);
  PythonAbi abi;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), abi.minor);
  if (error != std::errc() || abi.minor < 0) {
    return std::nullopt;
  }
  abi.free_threaded = end != text.end() && *end == 't';
  return abi;
}

std::string PythonAbi::name() const { return format("3.{}{}", minor, free_threaded ? "t" : ""); }

std::optional<ExtensionName> ExtensionName::parse(std::string_view file_name) {
  constexpr std::string_view cpython = "cpython-";
  const std::vector<std::string_view> parts = split(file_name, ".");
  if (parts.size() < 2 || parts.size() > 3 || parts.back() != "so") {
    return std::nullopt;
  }
  ExtensionName name{std::string(parts[0])};
  if (parts.size() == 2) {
    return name;
  }
  const bool is_for_one_release = parts[1].starts_with(cpython);
  const std::string_view rest = parts[1].substr(is_for_one_release ? cpython.size() : 0);
  const std::string_view abi = rest.substr(0, rest.find('-'));
  name.platform = rest.substr(std::min(abi.size() + 1, rest.size()));
  if (is_for_one_release) {
    name.tag = Tag::cpython;
    name.abi = PythonAbi::parse(abi);
    return name.abi ? std::optional(name) : std::nullopt;
  }
  name.tag = abi == "abi3" ? Tag::abi3 : Tag::abi3t;
  return abi == "abi3" || abi == "abi3t" ? std::optional(name) : std::nullopt;
}

bool ExtensionName::is_tried_by(PythonAbi python) const {
  switch (tag) {
    case Tag::cpython:
      return abi == python;
    case Tag::abi3:
      return python < python_3_15 ? platform.empty() : !python.free_threaded;
    case Tag::abi3t:
      return python >= python_3_15;
    case Tag::none:
      break;
  }
  return true;
}

std::string ExtensionName::wanted_python() const {
  if (abi) {
    return abi->name();
  }
  const bool is_new = tag == Tag::abi3t || !platform.empty();
  return format("{}{}{}", is_new ? python_3_15.name() : "3", is_new ? " or newer" : "",
                tag == Tag::abi3 ? ", with the GIL" : "");
}

bool has_entry_point(const ElfFile& file, const std::string& module, PythonAbi python) {
  return file.defines("PyInit_" + module) ||
         (python >= python_3_15 && file.defines("PyModExport_" + module));
}

}  // namespace underpin
