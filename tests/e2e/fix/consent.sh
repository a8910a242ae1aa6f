#!/usr/bin/env bash
# fix changes nothing without a yes.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../terminal.sh
source "$repository/tests/e2e/terminal.sh"

make_library lib/libown.so.1 'int own(void) { return 0; }'
make_program app 'int own(void); int main() { return own(); }' lib/libown.so.1

expect 0 underpin fix -- true
says 'nothing to fix: `true` exits 0'
expect 1 underpin fix -- ./app <<<y
says 'repair: put lib on the library path'
says 'cannot ask for confirmation without a terminal, so nothing was changed; pass --yes'
expect 1 underpin fix --dry-run --yes --json -- ./app
json '"\(.outcome) \(.runs) \(.plans[0])"' 'planned 1 put lib on the library path'
left_nothing

round=0
ask() {
  type_line "clear; echo round $((++round)); NO_COLOR=1 underpin fix -- ./app"
  shows "^round $round" # the last question has left the screen
  shows 'run `./app` again \(it took [0-9.]+ s\)\? \[y/N\] *$'
}
ask
type_line ''
shows '^not applied: nothing was changed'
ask
terminal send-keys C-c
shows '^interrupted: no repair was applied'
left_nothing
ask
type_line y
shows '^proved: `./app` now exits 0 \(1 repair, 1 re-run\)'
expect 0 underpin exec -- ./app
