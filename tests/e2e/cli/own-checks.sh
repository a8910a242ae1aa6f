#!/usr/bin/env bash
# The project's own checks fail when they should.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

mkdir -p docs src/{low,high}
printf '| \x60%s/\x60 | job |\n' low high >docs/architecture.md
echo '#include "low/a.h"' | tee src/low/b.h >src/high/c.h
expect 0 "$repository/scripts/check-layers" .
echo '#include "high/c.h"' >src/low/a.h
expect 1 "$repository/scripts/check-layers" .
says 'src/low/a.h:1: low/ may not include high/c.h'
rm src/low/a.h
mkdir src/new
expect 1 "$repository/scripts/check-layers" .
says 'src/new is not in the table'

cat >CTestTestfile.cmake <<'END'
add_test(runs true)
add_test(skips sh -c "exit 77")
set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 77)
END
expect 0 ctest --output-junit results.xml
echo 'skips-too  another test' >allowed
expect 1 "$repository/scripts/check-skips" results.xml allowed
says 'not in allowed: skips'
echo 'skips  for a reason' >allowed
expect 0 "$repository/scripts/check-skips" results.xml allowed
