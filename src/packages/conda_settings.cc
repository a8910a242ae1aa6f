#include "packages/conda_settings.h"

#include "base/pattern.h"
#include "machine/prober.h"

namespace underpin {
namespace {

Json json_from(const Strings& command, const Environment& environment) {
  const Captured tool = capture({command, environment});
  return tool.succeeded() ? Json::parse(tool.output).value_or(Json()) : Json();
}

/// The files that the tool reads, the one with the highest precedence first.
Paths configuration_files(const fs::path& tool, bool is_classic, const Environment& environment) {
  Paths files;
  if (is_classic) {
    for (const Json::Member& source :
         json_from({tool, "config", "--show-sources", "--json"}, environment).members()) {
      files.insert(files.begin(), source.first);
    }
  } else {
    const std::string listed = capture({{tool, "config", "sources"}, environment}).output;
    for (const std::string_view line : split(listed, "\n")) {
      files.push_back(line.starts_with("~/") ? environment.home().value_or("") / line.substr(2)
                                             : fs::path(line));
    }
  }
  std::erase_if(files, [](const fs::path& file) { return !file.is_absolute(); });
  return files;
}

/// conda gives some channels in parts.
std::string channel_text(const Json& channel) {
  return channel.type() == Json::Type::object
             ? format("{}://{}/{}", channel["scheme"].text(), channel["location"].text(),
                      channel["name"].text())
             : channel.text();
}

}  // namespace

CondaSettings::CondaSettings(fs::path tool, const Environment& environment) {
  if (tool.filename() != "conda") {
    values_ = json_from({tool, "config", "list", "--json"}, environment);
  }
  if (values_.type() != Json::Type::object && tool.filename() != "micromamba") {
    is_classic_ = true;
    if (tool.filename() == "mamba") {  // mamba 1 leaves its settings to the conda beside it
      tool = real_path(tool).replace_filename("conda");
    }
    values_ = json_from({tool, "config", "--show", "--json"}, environment);
  }
  for (const auto& [name, value] : environment.variables()) {
    if (name.starts_with("CONDA_") || name.starts_with("MAMBA_")) {
      logins_.read(value, environment);
    }
  }
  for (const fs::path& file : configuration_files(tool, is_classic_, environment)) {
    logins_.read(read_settings_file(file), environment);
  }
}

CondaSettings::Channel CondaSettings::channel() const {
  // conda sends a token at the end of the address, so what follows one is part of the name.
  static const Pattern conda_forge(
      R"(^(?:(?P<address__1>\w+://.*?/t/[^/]+)/(?P<folders>(?:\w[\w.-]*/)*)|(?P<address__2>\w+://.*)/)?)"
      R"((?P<name>(?:\w[\w.-]*)?conda-forge[\w.-]*)(?:/linux-\w+|/noarch)?/*$)");
  for (const char* list : {"channels", "default_channels"}) {
    for (const Json& entry : values_[list].items()) {
      if (auto parts = conda_forge.match(with_login(channel_text(entry)))) {
        return {(*parts)["folders"] + (*parts)["name"], (*parts)["address"]};
      }
    }
  }
  return {};
}

Paths CondaSettings::package_caches() const {
  Paths folders;
  std::ranges::transform(values_["pkgs_dirs"].items(), std::back_inserter(folders), &Json::text);
  return folders;
}

Connection CondaSettings::connection_to(const std::string& url) const {
  const Url parts(without_login(url));
  Connection connection{.client_certificate = values_["client_ssl_cert"].text(),
                        .client_key = values_["client_ssl_cert_key"].text()};
  for (const std::string& key : Strings{format("{}://{}", parts.scheme, parts.host), parts.scheme,
                                        "all://" + parts.host, "all"}) {
    if (connection.proxy.empty()) {
      connection.proxy = with_login(values_["proxy_servers"][key].text());
    }
  }
  const Json verify = values_["ssl_verify"];
  if (verify.text().starts_with('/')) {
    connection.authorities = verify.text();
  }
  connection.checks_certificate =
      verify.type() == Json::Type::boolean ? verify.is_true() : verify.text() != "<false>";
  return connection;
}

}  // namespace underpin
