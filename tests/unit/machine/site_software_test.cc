#include "machine/site_software.h"

#include <gmock/gmock.h>

#include "support/scratch.h"

namespace underpin {
namespace {

TEST(SiteSoftware, FollowsAHierarchyUnderTheRootOfLmod) {
  const Scratch root;
  root.shell(R"sh(
    add() { mkdir -p "$(dirname "$1")"; cat >"$1"; }
    add Core/gcc/12.2.lua <<'END'
local root = os.getenv("MODULEPATH_ROOT") or "/opt/modules"
prepend_path("MODULEPATH", pathJoin(root, "for-gcc", myModuleVersion()))
END
    add Core/nvhpc/24.1 <<'END'
#%Module
prepend-path MODULEPATH $::env(MODULEPATH_ROOT)/for-nvhpc
END
    add Core/intel/19.1.3.lua <<'END'
local short = myModuleVersion():match("(%d+%.%d+)")
prepend_path("MODULEPATH", pathJoin(os.getenv("MODULEPATH_ROOT"), "Compiler/intel", short))
END
    echo 'prepend_path("MODULEPATH", pkg:moduleDir())' | add Compiler/intel/19.1/mpich/4.2.lua
    echo | add Core/clang/17.lua
    for tree in for-gcc/12.2 for-nvhpc MPI/intel/19.1/mpich/4 Compiler/clang/17; do
      echo | add $tree/kit/1.lua
    done)sh");
  Environment environment;
  environment.set("MODULEPATH_ROOT", root.path());
  const auto commands_for_kit = [&] {
    Strings commands;
    for (const Loadable& one : find_loadables(environment)) {
      if (one.name == "kit/1") {
        commands.push_back(one.load_command);
      }
    }
    return commands;
  };
  EXPECT_THAT(
      commands_for_kit(),
      testing::Contains(format("module use {} && module load gcc/12.2 kit/1", root / "Core")));
  environment.set("MODULEPATH", root / "Core");
  EXPECT_THAT(commands_for_kit(), testing::UnorderedElementsAre(
                                      "module load gcc/12.2 kit/1", "module load nvhpc/24.1 kit/1",
                                      "module load intel/19.1.3 mpich/4.2 kit/1"));
}

}  // namespace
}  // namespace underpin
