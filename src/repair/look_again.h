#pragma once

#include "base/progress.h"
#include "diagnose/diagnose.h"
#include "repair/plan.h"

namespace underpin {

/// Makes the build folders of `command` forget the probes that have failed, since `plan` may have
/// brought what they missed. The user's options stay, and so does all that is built.
///
/// A command that only builds is configured again only if its folder shows a search for one of the
/// plan's files, because that may cost a long build.
void make_builds_look_again(const Strings& command, const DiagnosedRun& before, const Plan& plan,
                            const Progress& progress);

}  // namespace underpin
