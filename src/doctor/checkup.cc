#include "doctor/checkup.h"

#include "doctor/doctor.h"
#include "system/parallel.h"

namespace underpin {

Checkup check_up(const CheckupScope& scope, const Prober& prober) {
  const std::optional<ProjectTarget>& target = scope.project;
  Checkup checkup;
  std::optional<PythonCheck> python;
  side_by_side({[&] {
                  checkup.machine =
                      observe_machine(prober, target ? target->checkout.value_or(".") : ".");
                },
                [&] {
                  python = scope.python ? PythonCheck::of(*scope.python, prober.environment())
                                        : std::nullopt;
                }});
  const Machine& machine = checkup.machine;
  if (target) {
    checkup.project = judge_project(*target, machine, observe_project(*target, machine, prober));
  }
  checkup.findings = checkup.project ? checkup.project->findings : judge_machine(machine);
  if (python) {
    checkup.python = python->verdict_with(machine.gpu);
    add_findings(checkup.findings, checkup.python->findings);
    sort_by_severity(checkup.findings);
  }
  return checkup;
}

}  // namespace underpin
