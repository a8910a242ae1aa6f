#!/usr/bin/env bash
# why and run give one account of a missing library.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# agree PROGRAM: both name the same cause, with the same evidence from the machine.
agree() {
  local account='.findings[0] | [.code, .subject, .summary, (.evidence[] | select(.line == null).text)]' of_why
  expect 1 underpin why --json "$1"
  of_why=$(jq "$account" "$stdout")
  expect 127 underpin run --json -- "$1"
  json "$account" "$of_why"
}

make_library ~/.kit/lib/libsolve.so.2 'int solve(void) { return 0; }'
make_program ~/.kit/bin/app 'int solve(void); int main() { return solve(); }' ~/.kit/lib/libsolve.so.2
agree ~/.kit/bin/app
says '.kit/lib/libsolve.so.2 is here'

make_library ~/.kit/lib/libsolve.so.2 'int other(void) { return 0; }'
agree ~/.kit/bin/app
says 'with it, solve stays undefined'

rm ~/.kit/lib/libsolve.so.2
make_library ~/.kit/lib/libsolve.so.3 ''
agree ~/.kit/bin/app
says 'a different ABI'
