#include "diagnose/needs/absence.h"

#include "diagnose/checks/missing_module.h"
#include "diagnose/checks/missing_mpi.h"
#include "diagnose/checks/missing_package.h"
#include "knowledge/providers.h"
#include "loader/loader.h"
#include "machine/places.h"
#include "python/choice.h"

namespace underpin {
namespace {

bool is_part_of_mpi(const Need& need) {
  return need.kind == Need::Kind::program ? is_mpi_wrapper(need.name) : need.name == "mpi.h";
}

Cause cause_of_missing(Need::Kind kind) {
  switch (kind) {
    case Need::Kind::library:
      return Cause::missing_library;
    case Need::Kind::link_library:
      return Cause::missing_link_library;
    case Need::Kind::header:
      return Cause::missing_header;
    case Need::Kind::program:
      return Cause::missing_tool;
    case Need::Kind::python_module:
      return Cause::python_module_missing;
    default:
      return Cause::missing_package;
  }
}

std::string seeker_of(const Miss& miss) {
  if (matches_any({"cc1*", "f951", "clang*"}, miss.program)) {
    return "the compiler";
  }
  if (miss.program == "_in_process.py" || miss.program == "missing") {  // of pip and Automake
    return "the build";
  }
  return matches_any({"ld", "ld.*", "*-ld"}, miss.program) ? "the linker" : miss.program;
}

}  // namespace

bool is_absent(const Need& need, const Failure& failure, const std::string& python) {
  const Environment& environment = failure.environment;
  if (need.kind == Need::Kind::python_module) {
    const fs::path asked =
        python.empty() ? python_of_build(failure) : environment.find_program(python).value_or("");
    return is_distribution_python(asked) && !has_module(asked, need.name, environment) &&
           find_copies(need, {".", "src"}).empty();
  }
  const bool is_there =
      need.kind == Need::Kind::library
          ? Loader(environment).resolve(need.name, Architecture::native()).has_value()
          : !find_copies(need, searched_folders(need.kind, environment)).empty();
  return !is_there && (is_part_of_mpi(need) || !provider_of(need).is_advice_only());
}

bool is_routine(const Miss& miss) {
  return (miss.program == "cc1plus" && miss.need.name == "tbb/tbb.h") ||
         miss.need.name == "pkgconf" ||
         (miss.program == "meson" && matches_any({"cmake", "*ccache"}, miss.need.name));
}

void add_companion(UnpackPackage& unpack, const Need& need, const Failure& failure) {
  const auto more = std::get<UnpackPackage>(failure.supplier().package_remedy({need}).action);
  unpack.companions.push_back(more.need);
  std::ranges::copy(more.companions, std::back_inserter(unpack.companions));
}

std::string Absence::account() const {
  return format("{} looked for {}{}{}", seeker_of(miss), miss.need.label(),
                miss.folders == 0 ? "" : " in " + counted(miss.folders, "folder"),
                package.empty() ? "" : format("; {} has it", package));
}

bool Absence::heeds_variables() const {
  return contains(Strings{"the compiler", "the linker", "pkg-config", "pkgconf"}, seeker_of(miss));
}

Finding Absence::finding(const Failure& failure) const {
  const Need& need = miss.need;
  Finding finding{cause_of_missing(need.kind), need.name, Severity::error,
                  format("{} cannot find {}", seeker_of(miss), need.label())};
  finding.observe(account());
  if (is_part_of_mpi(need)) {
    offer_mpi_for_building(finding, failure);
  } else if (need.kind == Need::Kind::python_module) {
    finding.remedies.push_back(failure.supplier().package_remedy({need}));
  } else {
    failure.supplier().offer(finding, need);
  }
  // A probe asks for the machine's copy; the project knows where its own is.
  std::erase_if(finding.remedies, [&](const Remedy& remedy) {
    const auto* copy = std::get_if<UseCopy>(&remedy.action);
    return copy != nullptr && !package.empty() &&
           is_within(real_path(copy->folder), real_path("."));
  });
  if (!package.empty() &&
      std::ranges::none_of(finding.remedies,
                           [](const Remedy& remedy) {
                             return std::holds_alternative<UnpackPackage>(remedy.action);
                           }) &&
      !is_part_of_mpi(need)) {
    finding.remedies.push_back(failure.supplier().package_remedy({need}));
  }
  if (miss.program == "cmake" &&
      (need.kind == Need::Kind::header || need.kind == Need::Kind::link_library)) {
    offer_copies_by_prefix(finding);
  }
  return finding;
}

Absences find_absences(const Failure& failure, const std::function<bool(const Miss&)>& wanted) {
  Absences absences;
  for (const Miss& miss : failure.misses) {
    if (wanted(miss) && is_absent(miss.need, failure, miss.program)) {
      absences.push_back({miss, failure.packages().package_with(miss.need)});
    }
  }
  return absences;
}

}  // namespace underpin
