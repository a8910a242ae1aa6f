#!/usr/bin/env bash
# When `ulimit -v` leaves no room for a library, the limit is named and the library is not blamed.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

limited() { prlimit --as=300000000 "$@"; }
limited underpin --version &>/dev/null || skip "a sanitizer needs more addresses"

# Debugging information is in the file, and the real loader does not map it.
make_library lib/libbig.so 'int big(void) { return 0; }'
make_program app 'int big(void); int main() { return big(); }' lib/libbig.so -Wl,-rpath,"$PWD/lib"
expect 0 limited underpin why ./app
for size in 270MB 400MB; do
  truncate --size $size lib/libbig.so
  limited ./app
  for target in ./app .; do
    expect 2 limited underpin why $target
    says 'no room to read'
    says 'allows 300.0 MB'
  done
done
