#include "doctor/checkup.h"

#include "doctor/doctor.h"

namespace underpin {

Checkup check_up(const CheckupScope& scope, const Prober& prober) {
  const std::optional<ProjectTarget>& target = scope.project;
  Checkup checkup{observe_machine(prober, target ? target->checkout.value_or(".") : ".")};
  const Machine& machine = checkup.machine;
  if (target) {
    checkup.project = judge_project(*target, machine, observe_project(*target, machine, prober));
  }
  checkup.findings = checkup.project ? checkup.project->findings : judge_machine(machine);
  checkup.python = scope.python
                       ? check_python_environment(*scope.python, machine, prober.environment())
                       : std::nullopt;
  if (checkup.python) {
    add_findings(checkup.findings, checkup.python->findings);
    sort_by_severity(checkup.findings);
  }
  return checkup;
}

}  // namespace underpin
