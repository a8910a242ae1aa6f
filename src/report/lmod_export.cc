#include "base/escape.h"
#include "report/exports.h"
#include "supply/copies.h"
#include "system/resources.h"

namespace underpin {
namespace {

constexpr auto module_head = R"lua(-- Written by `underpin env --format lmod`.
local home = os.getenv("HOME")
local cache = os.getenv("XDG_CACHE_HOME") or pathJoin(home, ".cache")
local data = os.getenv("XDG_DATA_HOME") or pathJoin(home, ".local/share")
)lua";

std::string lua_quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    quoted += is_plain ? std::string(1, byte)
                       : format("\\{:03}", static_cast<unsigned>(static_cast<unsigned char>(byte)));
  }
  return quoted + '"';
}

/// `text`, which ends in `path` or in a name below that.
std::string lua_value(const std::string& text, const fs::path& path,
                      const Environment& environment) {
  const std::optional<fs::path> home = environment.home();
  if (path.empty() || !home) {
    return lua_quote(text);
  }
  for (const auto& [name, folder] : {std::pair("cache", environment.cache_folder().parent_path()),
                                     {"data", environment.data_folder().parent_path()},
                                     {"home", plain_folder(*home)}}) {
    if (const std::size_t start = text.find(path.native());
        is_within(path, folder) && folder != "/" && start != std::string::npos) {
      return format("{}{} .. {}", start == 0 ? "" : lua_quote(text.substr(0, start)) + " .. ", name,
                    lua_quote(text.substr(start + folder.native().size())));
    }
  }
  return lua_quote(text);
}

std::string lmod_call(const VariableChange& change, const Environment& environment) {
  const std::string arguments =
      format("\"{}\", {}", change.variable, lua_value(change.value, change.path, environment));
  switch (change.mode) {
    case Exposure::Mode::append:
      return format("append_path({})", arguments);
    case Exposure::Mode::prepend:
      return format("prepend_path({})", arguments);
    case Exposure::Mode::remove:
      return format("remove_path({})", arguments);
    case Exposure::Mode::add_word:
      return format("append_path({}, \" \")", arguments);
    case Exposure::Mode::unset:
      return format("pushenv(\"{}\", false)", change.variable);
    case Exposure::Mode::set:
      break;
  }
  return format("pushenv({})", arguments);
}

}  // namespace

ExportFile lmod_export(const Layers& layers, const Changes& changes,
                       const Environment& environment) {
  ExportFile module{module_head};
  for (const Layer& layer : layers) {
    Strings names;
    std::ranges::transform(wanted_packages(layer), std::back_inserter(names), &Package::name);
    module.add_line(format(
        "whatis({})", lua_quote(printable(format("{}{}{}", repair_topic(layer),
                                                 names.empty() ? "" : ": ", join(names, " "))))));
  }
  const auto stored = std::ranges::find_if(
      changes.variables, [](const VariableChange& change) { return is_in_store(change.path); });
  if (stored != changes.variables.end()) {
    module.add_line(
        format("if mode() == \"load\" and not isDir({}) and not isFile({}) then\n  LmodError(\"the "
               "files of "
               "this module are gone; in its project, run `underpin fix --replay` and write it "
               "again\")\nend",
               lua_value(stored->path, stored->path, environment),
               lua_value(stored->path, stored->path, environment)));
  }
  for (const VariableChange& change : changes.variables) {
    module.add_line(lmod_call(change, environment));
  }
  for (const Resource resource : changes.raised_limits) {
    module.add_line(
        format("execute{{cmd = {}, modeA = {{\"load\"}}}}", lua_quote(ulimit_command(resource))));
  }
  return module;
}

}  // namespace underpin
