#!/usr/bin/env bash
# --fix keeps the layers that cure a finding, and the build then works with them.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

skip_compile_probes
make_widget_debs
make_widget_project
stage bin/cmake $'#!/bin/sh\necho cmake version 90.2.0'
chmod +x "$staging/bin/cmake"
make_conda_package cmake 90.2.0
make_library kit/lib/libkit.so.1 'int kit;'
mkdir kit/stubs
touch kit/stubs/libcuda.so
cat >underpin-profile.toml <<'END'
format = 1
name = "kit"
open_files = 512
need = [{ header = "widget/widget.h" }, { library = "libkit.so.1" }]
END
export LD_LIBRARY=$PWD/kit/lib LD_LIBRARY_PATH=$PWD/kit/stubs: CPATH=$PWD/kit$'\r'
ulimit -Sn 300

expect 1 underpin doctor --for .
says '--fix tries to repair 7 of these'
expect 1 underpin doctor --json --for . --fix </dev/null
json .outcome unconfirmed
left_nothing

expect 0 underpin doctor --json --for . --fix --yes
json '"\(.outcome) \(.repairs | length) \(.obstacles)"' 'proved 6 []'
json '[.findings[] | select(.severity != "note")]' '[]'
expect 0 underpin exec -- make
says 'widget 42'
(eval "$(underpin env)" && expect 0 underpin doctor --for . && says 'ok: no error was found')
expect 0 underpin doctor --json --for . --fix --yes
json .outcome passes
underpin undo --all
left_nothing

# A package that has the program in a release that does not fit is taken back.
unset LD_LIBRARY LD_LIBRARY_PATH CPATH
ulimit -Sn 1024
stage usr/bin/swig9 $'#!/bin/sh\necho SWIG Version 9.0.0'
chmod +x "$staging/usr/bin/swig9"
make_deb swig9
profile() { printf 'format = 1\nname = "kit"\nneed = [%s]\n' "$1" >underpin-profile.toml; }
profile '{ program = "swig9", version = ">=9.1" }'
rm -r ~/.cache/underpin/apt
expect 1 underpin doctor --for . --fix --yes
says 'did not help, and is undone'
left_nothing

expect 2 underpin doctor --yes

need_program micromamba
profile '{ program = "cmake", version = "90.1 to 90.2" }'
expect 0 underpin doctor --for . --fix --yes
expect 0 underpin exec -- cmake --version
says 90.2.0
