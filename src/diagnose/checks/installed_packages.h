#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Where a Python fails inside its installed packages, the message seldom names the one at fault.
/// This puts the fault that their records and binaries show in the place of the first finding.
void blame_installed_packages(Findings& findings, const Failure& failure);

}  // namespace underpin
