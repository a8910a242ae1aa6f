#pragma once

#include "base/json.h"
#include "doctor/plan.h"
#include "doctor/python_environment.h"
#include "doctor/repair.h"
#include "report/console.h"

namespace underpin {

/// What is met and what is not, then what to install and to build with.
void print_project(const Console& console, const Profile& profile, const ProjectVerdict& verdict);
Json project_json(const Profile& profile, const ProjectVerdict& verdict);

/// Points to --fix if it has something to try, or to the repairs that the checkup left out.
void print_repair_offer(const Console& console, const Findings& findings, bool has_repairs);

/// What --fix changed, and how to build with the project's repairs.
void print_doctor_repairs(const Console& console, const RepairResult& result, bool has_repairs);

void print_machine_plan(const Console& console, const MachinePlan& plan);
Json machine_plan_json(const MachinePlan& plan);

/// Rows for the first screen of `doctor`.
void print_environment(const Console& console, const PythonEnvironment& environment);
Json environment_json(const PythonEnvironment& environment);

}  // namespace underpin
