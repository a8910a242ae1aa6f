#include "doctor/doctor.h"

namespace underpin {

Findings judge_machine(const Machine& machine) {
  // A full disk or a wrong variable is behind many other faults, so those come first.
  Findings findings = judge_capacity(machine.capacity);
  add_findings(findings, judge_settings(machine));
  add_findings(findings, judge_runtimes(machine));
  add_findings(findings, judge_driver(machine.gpu, machine.host, machine.settings, false));
  add_findings(findings, judge_amd(machine.gpu.amd, false));
  add_findings(findings, judge_compilers(machine));
  add_findings(findings, judge_cuda(machine));
  add_findings(findings, judge_mpi(machine.mpi, machine.settings));
  sort_by_severity(findings);
  return findings;
}

}  // namespace underpin
