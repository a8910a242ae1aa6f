#!/usr/bin/env bash
# A missing library comes with its users, the places searched, and the copies that were not used.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"

make_library kit/extra/libinner.so.2 ''
make_library kit/lib/libouter.so '' kit/extra/libinner.so.2
make_lister kit/bin/app '' kit/lib/libouter.so \
  -Wl,--enable-new-dtags,-rpath,\$ORIGIN/../lib:\$ORIGIN/../extra
make_library kit/arm/libinner.so.2 ''
poke kit/arm/libinner.so.2 18 '\x2b'

LD_LIBRARY_PATH=/absent both_fail kit/bin/app 'libinner.so.2: cannot' missing-library libinner.so.2
says 'needed by kit/lib/libouter.so, which kit/bin/app loads'
says 'searched LD_LIBRARY_PATH: /absent (does not exist)'
says 'searched ld.so.cache'
says 'searched the default folders: '
says "kit/extra/libinner.so.2 is on the RUNPATH of kit/bin/app, which applies only to that file's direct dependencies"
says 'kit/arm/libinner.so.2 is built for '
(
  eval "$(jq --raw-output '.findings[0].remedies[0].command' "$stdout")"
  both_load kit/bin/app kit/extra/libinner.so.2
)

rm kit/*/libinner.so.2
make_library kit/lib/libinner.so.3 ''
expect 1 underpin why kit/bin/app
says 'libinner.so.2  not found'
says 'do not link libinner.so.2 to libinner.so.3'

# A copy in the lib folder of a prefix far above is found too.
make_library ~/.hidden/lib/libfar.so ''
make_lister ~/.hidden/a/b/bin/app '' ~/.hidden/lib/libfar.so
expect 1 underpin why ~/.hidden/a/b/bin/app
says '.hidden/lib/libfar.so is here, in a folder that is not searched'
