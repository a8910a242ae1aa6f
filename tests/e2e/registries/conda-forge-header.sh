#!/usr/bin/env bash
# With no package from the distribution, conda-forge's serves, and shows the linker one library.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

need_program micromamba
! cc -E -xc - <<<'#include <xxhash.h>' &>/dev/null || skip 'xxhash.h is installed'
printf 'Dir::Etc::sourcelist "/dev/null";\nDir::Etc::sourceparts "/absent";\n' >apt.conf
printf '#include <xxhash.h>\nint main() { return XXH32("a", 1, 0) == 0; }' >app.c
APT_CONFIG=$PWD/apt.conf expect 0 underpin fix --yes -- sh -c 'cc app.c -lxxhash && ./a.out'
says 'from conda-forge'
expect 0 underpin exec -- sh -c 'ls "$LIBRARY_PATH"'
same "$(cut -d . -f 1 "$stdout" | uniq)" libxxhash
