#include "report/readiness.h"

#include "report/machine.h"

namespace underpin {
namespace {

std::string needs_with(const ProjectVerdict& verdict, NeedVerdict::Status status) {
  Strings names;
  for (const NeedVerdict& need : verdict.needs) {
    if (need.status == status) {
      names.push_back(need.name);
    }
  }
  return join(names, ", ");
}

std::string newest_compilers(const ToolkitRelease& toolkit) {
  return format("GCC {} or older", toolkit.gcc.text()) +
         (toolkit.clang.value.empty() ? ""
                                      : format(", or Clang {} or older", toolkit.clang.text()));
}

std::string planned_driver(const MachinePlan& plan) {
  const ToolkitRelease& toolkit = plan.toolkit;
  std::string text = toolkit.driver.text() + " or newer";
  if (toolkit.least_driver.value != toolkit.driver.value) {
    text += format("; {} is enough if no PTX has to be compiled", toolkit.least_driver.text());
  }
  if (plan.gpu && !plan.gpu->last_driver.value.empty()) {
    text += "; the last branch for this GPU is " + plan.gpu->last_driver.text();
  }
  return text;
}

std::string stock_software(const DistributionRelease& system) {
  Strings parts;
  for (const auto& [name, fact] :
       {std::pair("glibc", system.glibc), std::pair("GCC", system.gcc),
        std::pair("CMake", system.cmake), std::pair("Python", system.python),
        std::pair("Open MPI", system.open_mpi)}) {
    if (!fact.value.empty()) {
      parts.push_back(format("{} {}", name, fact.text()));
    }
  }
  return format("{}: {}", system.title(), join(parts, ", "));
}

Strings architecture_names(const ToolkitRelease& toolkit) {
  Strings names;
  std::ranges::transform(toolkit.architectures, std::back_inserter(names), &Capability::name);
  return names;
}

}  // namespace

void print_project(const Console& console, const Profile& profile, const ProjectVerdict& verdict) {
  using Status = NeedVerdict::Status;
  console.blank_line();
  print_row(console, "project", profile.title);
  print_row(console, "met", needs_with(verdict, Status::met));
  print_row(console, "untested", needs_with(verdict, Status::untested));
  print_row(console, "unfit", needs_with(verdict, Status::unfit));
  print_row(console, "missing", needs_with(verdict, Status::missing));
  if (const std::string absent = needs_with(verdict, Status::absent_optional); !absent.empty()) {
    print_row(console, "optional", absent + ": not here, and not needed for the build");
  }
  if (const std::string unchecked = needs_with(verdict, Status::unchecked); !unchecked.empty()) {
    print_row(console, "unchecked", unchecked + ": these need a Python that fits and runs");
  }
  print_row(console, "install", verdict.install);
  print_row(console, "compiler", verdict.compiler);
  print_row(console, "python", verdict.python);
  print_row(console, "nvcc", verdict.nvcc);
  print_row(console, "jobs",
            format("{}, at {} each", verdict.jobs, human_size(profile.bytes_per_job)));
  print_row(console, "build", verdict.build);
  for (const std::string& note : profile.notes) {
    print_row(console, "note", note);
  }
}

Json project_json(const Profile& profile, const ProjectVerdict& verdict) {
  const auto need_json = [](const NeedVerdict& need) {
    return Json::object({{"name", need.name},
                         {"wanted", text_or_null(need.wanted)},
                         {"found", text_or_null(need.found)},
                         {"status", need_statuses.of(need.status)}});
  };
  return Json::object({{"name", profile.name},
                       {"version", text_or_null(profile.version)},
                       {"needs", Json::array(verdict.needs, need_json)},
                       {"install", text_or_null(verdict.install)},
                       {"compiler", text_or_null(verdict.compiler)},
                       {"python", text_or_null(verdict.python)},
                       {"nvcc", text_or_null(verdict.nvcc)},
                       {"jobs", verdict.jobs},
                       {"build", text_or_null(verdict.build)},
                       {"notes", Json::array(profile.notes, std::identity())}});
}

void print_repair_offer(const Console& console, const Findings& findings, bool has_repairs) {
  if (const auto count = repairable_findings(findings).size(); count > 0) {
    console.line({{"help", Style::note},
                  has_repairs
                      ? ": this project has repairs; --fix checks with them, and adds to them"
                      : format(": --fix tries to repair {} of these without root", count)});
  }
}

void print_doctor_repairs(const Console& console, const RepairResult& result, bool has_repairs) {
  Strings ids;
  std::ranges::transform(result.repairs, std::back_inserter(ids), &Layer::id);
  if (!ids.empty()) {
    console.line({{"repaired", Style::success},
                  format(": the check above is with {}", counted(ids.size(), "new repair"))});
  } else if (result.outcome == FixOutcome::unconfirmed) {
    console.line({{"not applied", Style::warning},
                  ": cannot ask for confirmation without a terminal; pass --yes to apply"});
  } else {
    console.line({has_repairs ? "nothing was changed; the check above is with the earlier repairs"
                              : "nothing was changed"});
  }
  if (has_repairs) {
    console.line({"  build with  ", {"underpin exec -- COMMAND", Style::bold}});
  }
  if (!ids.empty()) {
    console.line({"  keep with   ", {"underpin keep", Style::bold}});
    console.line({"  undo with   ", {"underpin undo " + join(ids, " "), Style::bold}});
  }
}

void print_machine_plan(const Console& console, const MachinePlan& plan) {
  if (plan.gpu) {
    const Claim& number = plan.gpu->capability;
    print_row(console, "GPU",
              format("sm_{}, {}, for {}", number.text(), plan.gpu->family,
                     toolkits_for(Capability::parse(number.value).value())));
  }
  if (plan.distribution) {
    print_row(console, "system", stock_software(*plan.distribution));
  }
  print_row(console, "CUDA", plan.toolkit.version);
  print_row(console, "driver", planned_driver(plan));
  print_row(console, "compiler", newest_compilers(plan.toolkit));
  print_row(console, "targets", join(architecture_names(plan.toolkit), " "));
  print_row(console, "nvcc flag", plan.nvcc_flag);
}

Json machine_plan_json(const MachinePlan& plan) {
  const ToolkitRelease& toolkit = plan.toolkit;
  const GpuKind gpu = plan.gpu.value_or(GpuKind());
  const DistributionRelease system = plan.distribution.value_or(DistributionRelease());
  std::vector<Json::Member> members = {
      {"cuda", toolkit.version},
      {"architectures", Json::array(architecture_names(toolkit), std::identity())},
      {"nvcc_flag", text_or_null(plan.nvcc_flag)},
      {"distribution", plan.distribution ? Json(system.title()) : Json()}};
  const Claim architecture{plan.gpu ? "sm_" + gpu.capability.value : "",
                           gpu.capability.is_confirmed};
  Strings unconfirmed;
  for (const auto& [key, fact] :
       {std::pair("gpu", architecture), std::pair("driver", toolkit.driver),
        std::pair("least_driver", toolkit.least_driver), std::pair("last_driver", gpu.last_driver),
        std::pair("newest_gcc", toolkit.gcc), std::pair("newest_clang", toolkit.clang),
        std::pair("system_gcc", system.gcc), std::pair("glibc", system.glibc)}) {
    members.emplace_back(key, text_or_null(fact.value));
    if (!fact.value.empty() && !fact.is_confirmed) {
      unconfirmed.emplace_back(key);
    }
  }
  members.emplace_back("unconfirmed", Json::array(unconfirmed, std::identity()));
  return Json::object(members);
}

void print_environment(const Console& console, const PythonEnvironment& environment) {
  print_row(console, "packages",
            format("{} for {} ({})", environment.packages, environment.python, environment.kind));
  Strings frameworks;
  for (const auto& [name, version, variant] : environment.frameworks) {
    frameworks.push_back(
        format("{} {}{}", name, version, variant.empty() ? "" : " (" + variant + ')'));
  }
  print_row(console, "frameworks", join(frameworks, ", "));
}

Json environment_json(const PythonEnvironment& environment) {
  const auto framework_json = [](const PythonEnvironment::Framework& one) {
    return Json::object(
        {{"name", one.name}, {"version", one.version}, {"variant", text_or_null(one.variant)}});
  };
  return Json::object({{"python", environment.python.native()},
                       {"version", environment.version},
                       {"kind", environment.kind},
                       {"packages", environment.packages},
                       {"frameworks", Json::array(environment.frameworks, framework_json)}});
}

}  // namespace underpin
