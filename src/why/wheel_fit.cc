#include "why/wheel_fit.h"

#include "machine/host.h"
#include "python/wheel_tags.h"
#include "why/load_context.h"
#include "why/python_findings.h"
#include "why/start_errors.h"

namespace underpin {
namespace {

constexpr const char* pip_refuses_it = "pip says that it is not a supported wheel on this platform";

std::optional<Finding> check_wheel_platform(const std::string& wheel, const WheelTags& tags,
                                            const Glibc* glibc) {
  const Architecture cpu = glibc != nullptr ? glibc->architecture : Architecture::native();
  const std::optional<int> oldest = tags.oldest_glibc(cpu);
  if (!oldest) {
    return built_for_other_cpu(wheel, join(tags.platforms, "."), cpu);
  }
  if (glibc == nullptr || *oldest <= glibc->minor_version) {
    return std::nullopt;
  }
  Finding finding{Cause::symbol_version_missing, format("GLIBC_2.{}", *oldest), Severity::error,
                  format("{} needs glibc 2.{}, but this system has glibc 2.{}", wheel, *oldest,
                         glibc->minor_version)};
  finding.observe(pip_refuses_it);
  finding.remedies.push_back(
      {format("get a wheel for manylinux_2_{} or older, or build one here from source",
              glibc->minor_version)});
  finding.avoid.emplace_back("do not rename the wheel, or replace the system's glibc");
  return finding;
}

bool is_debug_build(const PythonHost& python) {
  return std::ranges::any_of(python.process.objects, [](const Object& object) {
    return object.file->defines("_Py_NegativeRefcount");
  });
}

std::optional<Finding> check_wheel_python(const std::string& wheel, const WheelTags& tags,
                                          const PythonHost* python, const Root& root) {
  const std::string wanted = tags.wanted_python();
  const std::string pythons = join(tags.pythons, ".");
  if (wanted.empty()) {
    return Finding{.cause = Cause::python_version_mismatch,
                   .subject = pythons,
                   .summary = format("{} is built for {}, which is not CPython 3", wheel, pythons),
                   .remedies = {{"get or make a build for your Python"}}};
  }
  if (python == nullptr) {
    return std::nullopt;
  }
  const Glibc& glibc = *python->process.glibc;
  const PythonAbi abi = python->installation.abi;
  if (tags.fit(abi, is_debug_build(*python), glibc.architecture, glibc.minor_version)) {
    return std::nullopt;
  }
  const bool is_version_at_fault =
      wanted != "3" && wanted != abi.name() &&
      !(tags.platforms == Strings{"any"} && contains(tags.abis, "abi3"));
  if (is_version_at_fault) {
    return built_for_other_python(wheel, wanted, python->installation, root);
  }
  const std::string all = join({pythons, join(tags.abis, "."), join(tags.platforms, ".")}, "-");
  Finding finding{
      Cause::python_version_mismatch, all, Severity::error,
      format("{} has the tags {}, which Python {} does not accept", wheel, all, abi.name())};
  finding.observe(pip_refuses_it);
  finding.remedies.push_back({"build the wheel again with that Python, which gives it valid tags"});
  return finding;
}

}  // namespace

std::optional<Finding> check_wheel_tags(const fs::path& wheel, const PythonHost* python,
                                        Loader& loader) {
  const std::optional<WheelTags> tags = WheelTags::parse(wheel.filename().native());
  if (!tags) {
    return std::nullopt;
  }
  const std::string shown = shown_path(wheel, loader.root());
  const auto glibc = python != nullptr ? python->process.glibc : system_glibc(loader);
  const std::optional<Finding> misfit = check_wheel_platform(shown, *tags, glibc.get());
  return misfit ? misfit : check_wheel_python(shown, *tags, python, loader.root());
}

}  // namespace underpin
