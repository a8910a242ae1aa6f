#include "packages/apt_program.h"

#include "base/pattern.h"
#include "system/mapped_file.h"
#include "system/privileges.h"

namespace underpin {
namespace {

/// Read after the system's configuration. The hooks would act on the system's state. Debian
/// publishes Contents for each component, and Ubuntu for the whole release.
constexpr std::string_view private_configuration = R"conf(
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear APT::Update::Post-Invoke-Stats;
#clear APT::Install::Pre-Invoke;
#clear APT::Install::Post-Invoke-Success;
#clear AptCli::Hooks;
Debug::NoLocking "true";
Dir::Cache::pkgcache "pkgcache.bin";
Dir::Cache::srcpkgcache "";
Acquire::Retries "1";
Acquire::Languages "none";
Acquire::PDiffs "false";
Acquire::IndexTargets::deb::Contents-deb {
  MetaKey "$(COMPONENT)/Contents-$(ARCHITECTURE)";
  ShortDescription "Contents-$(ARCHITECTURE)";
  Description "$(RELEASE)/$(COMPONENT) $(ARCHITECTURE) Contents";
  flatMetaKey "Contents-$(ARCHITECTURE)";
  flatDescription "$(RELEASE) Contents";
  KeepCompressed "true";
  KeepCompressedAs "gz";
  DefaultEnabled "true";
};
Acquire::IndexTargets::deb::Contents-deb-legacy {
  MetaKey "Contents-$(ARCHITECTURE)";
  ShortDescription "Contents-$(ARCHITECTURE)";
  Description "$(RELEASE) $(ARCHITECTURE) Contents";
  KeepCompressed "true";
  KeepCompressedAs "gz";
  Fallback-Of "Contents-deb";
  Identifier "Contents-deb";
};
)conf";

}  // namespace

AptProgram::AptProgram(const Environment& environment, fs::path state, SourceFiles sources)
    : environment_(helper_environment(environment)),
      state_(std::move(state)),
      sources_(std::move(sources)) {}

SourceFiles AptProgram::machine_sources() const {
  SourceFiles files;
  for (const fs::path& place :
       configured_paths({"Dir::Etc::sourcelist/f", "Dir::Etc::sourceparts/d"})) {
    for (const fs::path& path : is_folder(place) ? glob_under(place, "*") : Paths{place}) {
      if (int unreadable = 0;
          path == place || path.extension() == ".list" || path.extension() == ".sources") {
        files[path] = MappedFile(path, unreadable).bytes();
      }
    }
  }
  return files;
}

std::string AptProgram::machine_status() const {
  const Paths files = configured_paths({"Dir::State::status/f"});
  int unreadable = 0;
  return files.empty() ? "" : std::string(MappedFile(files.front(), unreadable).bytes());
}

Captured AptProgram::update(const fs::path& lists, bool with_contents) const {
  make_folders(lists / "partial");
  make_folders(state_ / "cache/archives/partial");
  write_file(state_ / "apt.conf", private_configuration);
  // apt would build its cache again although no list has changed. The next command checks it.
  Strings command = {"apt-get", "update", "-opkgCacheFile::Generate=false"};
  // The last two are apt-file's.
  for (const char* target : {"deb::Contents-deb", "deb::Contents-deb-legacy", "deb::Contents-udeb",
                             "deb-src::Contents-dsc"}) {
    if (!with_contents) {
      command.push_back(format("-oAcquire::IndexTargets::{}::DefaultEnabled=false", target));
    }
  }
  return run(lists, command);
}

Captured AptProgram::run(const fs::path& lists, Strings command, const fs::path& working_folder,
                         const Heartbeat& heartbeat) const {
  Strings options = {"-qq", "-c", state_ / "apt.conf"};
  const auto set = [&](std::string_view option, const fs::path& value) {
    options.insert(options.end(), {"-o", format("{}={}", option, value)});
  };
  set("Dir::State::lists", lists);
  set("Dir::Cache", state_ / "cache");
  std::optional<TemporaryFolder> sources;  // a mirror's address may hold a password
  if (!sources_.empty()) {
    sources.emplace(state_);
    for (const auto& [name, text] : sources_) {
      write_file(sources->path() / name, text);
    }
    set("Dir::Etc::sourcelist", "/dev/null");
    set("Dir::Etc::sourceparts", sources->path());
    set("APT::Default-Release", "");
  }
  if (!can_change_user()) {
    // As root of a rootless container, apt would fail to become its own user for downloads.
    set("APT::Sandbox::User", "root");
  }
  command.insert(command.begin() + 1, options.begin(), options.end());
  return capture({command, environment_, working_folder}, heartbeat);
}

Paths AptProgram::configured_paths(const Strings& options) const {
  static const Pattern value(R"((?m)^\w+='(.*)'$)");
  Strings command = {"apt-config", "shell"};
  for (const std::string& option : options) {
    command.insert(command.end(), {"PLACE", option});
  }
  const Strings found = value.find_all(capture({command, environment_}).output);
  return {found.begin(), found.end()};
}

std::optional<FailedFetch> failed_fetch(const Captured& apt) {
  static const Pattern failure(R"((?m)^[EW]: Failed to fetch (?P<url>\S+) +(?P<reason>.+))");
  auto groups = failure.match(apt.errors);
  return groups ? std::optional(FailedFetch{(*groups)["url"], (*groups)["reason"]}) : std::nullopt;
}

std::string apt_complaint(const Captured& apt) {
  static const Pattern error(R"((?m)^E: (.+))");
  if (const auto failure = failed_fetch(apt)) {
    return failure->reason;
  }
  if (const Strings errors = error.find_all(apt.errors); !errors.empty()) {
    return errors.front();
  }
  return apt.succeeded() ? "" : format("apt-get exits with status {}", apt.ending.status());
}

}  // namespace underpin
