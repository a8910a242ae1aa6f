#include "builds/options.h"

#include "base/pattern.h"

namespace underpin {
namespace {

bool leaves_off_or_open(std::string_view value) {
  return contains(Strings{"0", "auto", "builtin", "bundled", "check", "disabled", "false",
                          "included", "internal", "maybe", "n", "no", "none", "off"},
                  lower_case(value));
}

/// ZSTD for FOO_WITH_ZSTD, and for ZSTD_SUPPORT.
std::string feature_in(const std::string& name) {
  static const Pattern inner(
      R"((?i)^(?:(?:.*[_-])?(?:with|use|enable|build|have|want)[_-])?(?:(?:system|external)[_-])?(.+?)(?:[_-](?:support|enabled))?$)");
  return inner.find_all(name).front();
}

}  // namespace

bool means_on(std::string_view value) {
  return contains(Strings{"1", "enabled", "external", "on", "system", "true", "y", "yes"},
                  lower_case(value));
}

BuildOptions::BuildOptions(const Strings& words) {
  static const Pattern option(
      R"(^(?:--(?:with|enable)-(?P<name>[\w+.-]+)(?:=(?P<value>.*))?|(?P<lead>-D)(?P<name__1>[\w+.-]+)(?::\w+)?=(?P<value__1>.*)|(?P<name__2>(?:USE|WITH|ENABLE)_\w+)=(?P<value__2>.*))$)");
  static const Pattern own_place(
      R"(^(?:--with-[\w-]+|(?:-D)?\w*(?:_DIR|_ROOT|_PATH|_LIBRARY|_LIBDIR|TOOLCHAIN_FILE)(?::\w+)?)=.*[/$]|^--(?:host|cross-file|native-file|preset|toolchain|sysroot)\b|\.cmake$)");
  for (const std::string& word : words) {
    if (!word.starts_with('-') && !contains(word, '=') && !word.ends_with(".cmake")) {
      continue;
    }
    names_own_places_ = names_own_places_ || own_place.found_in(word);
    auto groups = option.match(word);
    if (!groups) {
      continue;
    }
    const std::string& name = (*groups)["name"];
    const std::string value = contains(word, '=') ? (*groups)["value"] : "yes";
    if (!(*groups)["lead"].empty()) {
      definitions_[name] = value;
    }
    add_feature(word, name, value);
  }
}

void BuildOptions::add_feature(const std::string& option, const std::string& name,
                               const std::string& value) {
  static const Pattern choice(R"(^[A-Za-z][\w+.-]*$)");
  static const Pattern setting(
      R"((?i)(?:user|group|name|prefix|suffix|dir|path|version|vendor|mode|editor|pager|shell)$)");
  static const Pattern after_project(R"(^[A-Z0-9]+_([A-Z0-9]+)_SUPPORT$)");
  static const Pattern turns_off(
      R"((?i)^CMAKE_|(?:^|[_-])(?:no|without|disable|skip|bundled|internal|included|builtin|vendored|download|fetch|embedded)[_-])");
  if (turns_off.found_in(name) || leaves_off_or_open(value)) {
    return;
  }
  if (means_on(value)) {
    features_.push_back({option, feature_in(name)});
    for (const std::string& part : after_project.find_all(name)) {
      features_.push_back({option, part});
    }
  } else if (choice.found_in(value) && !setting.found_in(name)) {
    features_.push_back({option, value});
  }
}

}  // namespace underpin
