#!/usr/bin/env bash
# A repair is kept only if its cause is gone, and proved only by a pass.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

stage usr/include/gizmo.h '#error this is another gizmo'
make_deb libgizmo-dev
echo '#include <gizmo.h>' >a.c
expect 1 underpin fix --yes -- gcc -c a.c
says 'that repair did not help, and is undone'
left_nothing

make_library lib/libown.so.1 'int own(void) { return 3; }'
make_program app 'int own(void); int main() { return own(); }' lib/libown.so.1
expect 1 underpin fix --yes -- env -u LD_LIBRARY_PATH ./app
says 'is undone'
left_nothing

expect 1 underpin fix --yes -- ./app
says 'recorded 1 repair that got the command further, but it still fails'
never_says proved
expect 3 underpin exec -- ./app
