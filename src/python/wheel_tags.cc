#include "python/wheel_tags.h"

#include <array>

#include "base/format.h"

namespace underpin {
namespace {

constexpr int first_stable_abi = 2;

constexpr auto manylinux_aliases = std::to_array<std::pair<std::string_view, int>>(
    {{"manylinux1", 5}, {"manylinux2010", 12}, {"manylinux2014", 17}});

Strings tag_list(std::string_view field) {
  Strings tags;
  std::ranges::transform(split(field, "."), std::back_inserter(tags), lower_case);
  return tags;
}

/// The N of a tag that is `prefix` and then N.
std::optional<int> number_in_tag(std::string_view tag, std::string_view prefix) {
  const std::string_view digits = tag.starts_with(prefix) ? tag.substr(prefix.size()) : "";
  const std::optional<std::uint64_t> number = parse_number(digits);
  return number && digits.size() <= 3 && std::to_string(*number) == digits
             ? std::optional(static_cast<int>(*number))
             : std::nullopt;
}

std::optional<int> glibc_for_platform(std::string_view platform, const Architecture& architecture) {
  const bool is_32_bit = architecture == architectures::x86_32;
  const std::string cpu = '_' + (is_32_bit ? "i686" : architecture.gnu_name());
  if (platform == "any" || platform == "linux" + cpu) {
    return 0;
  }
  if (!platform.ends_with(cpu)) {
    return std::nullopt;
  }
  platform.remove_suffix(cpu.size());
  std::optional<int> minor = number_in_tag(platform, "manylinux_2_");
  for (const auto& [alias, meaning] : manylinux_aliases) {
    minor = platform == alias ? meaning : minor;
  }
  const int first_manylinux = is_32_bit || architecture == architectures::x86_64 ? 5 : 17;
  return minor >= first_manylinux ? minor : std::nullopt;
}

/// From 3.8 on, a debug build also loads the modules of a normal one.
Strings own_abi_tags(PythonAbi python, bool is_debug_build) {
  const std::string plain = format("cp3{}{}", python.minor, python.free_threaded ? "t" : "");
  if (python.minor < 8) {
    return {plain + (is_debug_build ? "dm" : "m")};
  }
  return is_debug_build ? Strings{plain + 'd', plain} : Strings{plain};
}

}  // namespace

std::optional<WheelTags> WheelTags::parse(std::string_view file_name) {
  constexpr std::string_view ending = ".whl";
  if (!file_name.ends_with(ending)) {
    return std::nullopt;
  }
  file_name.remove_suffix(ending.size());
  const std::vector<std::string_view> parts = split(file_name, "-");
  if (parts.size() < 5) {
    return std::nullopt;
  }
  return WheelTags{tag_list(parts[parts.size() - 3]), tag_list(parts[parts.size() - 2]),
                   tag_list(parts.back())};
}

std::optional<int> WheelTags::oldest_glibc(const Architecture& architecture) const {
  std::optional<int> oldest;
  for (const std::string& platform : platforms) {
    if (const std::optional<int> minor = glibc_for_platform(platform, architecture)) {
      oldest = std::min(*minor, oldest.value_or(*minor));
    }
  }
  return oldest;
}

bool WheelTags::fit(PythonAbi python, bool is_debug_build, const Architecture& architecture,
                    int glibc_minor) const {
  const auto has_python = [&](std::string_view prefix, int oldest) {
    return std::ranges::any_of(pythons, [&](const std::string& tag) {
      const std::optional<int> minor = number_in_tag(tag, prefix);
      return minor >= oldest && minor <= python.minor;
    });
  };
  // A wheel that names an ABI must name a platform too.
  const bool has_platform = std::ranges::any_of(platforms, [&](const std::string& platform) {
    const std::optional<int> minor = glibc_for_platform(platform, architecture);
    return platform != "any" && minor && *minor <= glibc_minor;
  });
  const bool is_for_this_release = has_python("cp3", python.minor);
  const bool fits_without_abi =
      contains(abis, "none") &&
      (is_for_this_release || contains(pythons, "py3") || has_python("py3", 0));
  const bool fits_own_abi =
      is_for_this_release &&
      std::ranges::any_of(own_abi_tags(python, is_debug_build),
                          [&](const std::string& abi) { return contains(abis, abi); });
  const bool fits_stable_abi = contains(abis, python.free_threaded ? "abi3t" : "abi3") &&
                               has_python("cp3", first_stable_abi);
  return has_platform ? fits_without_abi || fits_own_abi || fits_stable_abi
                      : fits_without_abi && contains(platforms, "any");
}

std::string WheelTags::wanted_python() const {
  for (const std::string& abi : abis) {
    if (const auto own = abi.starts_with("cp") ? PythonAbi::parse(abi.substr(2)) : std::nullopt) {
      return own->name() + (contains(abi, 'd') ? " as a debug build" : "");
    }
  }
  const bool with_gil = contains(abis, "abi3");
  const bool without_gil = contains(abis, "abi3t");
  for (const std::string& python : pythons) {
    if (const std::optional<int> minor = number_in_tag(python, "cp3")) {
      return format("3.{}{}{}{}", *minor, without_gil && !with_gil ? "t" : "",
                    with_gil || without_gil ? " or newer" : "",
                    with_gil && !without_gil ? ", with the GIL" : "");
    }
    if (const std::optional<int> minor = number_in_tag(python, "py3")) {
      return format("3.{} or newer", *minor);
    }
  }
  return contains(pythons, "py3") ? "3" : "";
}

}  // namespace underpin
