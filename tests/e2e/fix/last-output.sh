#!/usr/bin/env bash
# Standard output that goes to a file or a pipe of its own has the last run alone.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

make_library opt/lib/libown.so.1 'int own(void) { return 42; }'
make_program app 'int own(void), printf(const char*, ...); int main() { printf("%d\n", own()); }' opt/lib/libown.so.1
fix() {
  underpin undo --all >/dev/null
  underpin fix --yes "$@" -- sh -c 'echo value; ./app'
}

{ echo before && fix && echo after; } >file 2>/dev/null
same "$(xargs <file)" 'before value 42 after'
fix >>file 2>/dev/null
same "$(xargs <file)" 'before value 42 after value 42'
same "$(fix 2>/dev/null | xargs)" 'value 42'
same "$(fix --no-rerun 2>/dev/null | xargs)" value
same "$(fix 2>&1 | grep -cx value)" 2

# What is too long to hold is passed on whole, and is not repeated.
underpin undo --all >/dev/null
bytes=$(underpin fix --yes -- sh -c 'yes 123456789 | head -c 65000000; ./app' 2>"$stderr" | wc -c) || true
same "$bytes" 65000000
says 'another run would repeat'

# A failed write is a failure.
full() { "$@" >/dev/full; }
for command in 'echo short' 'seq 500000'; do
  expect 2 full underpin run -- sh -c "$command"
  says 'No space left on device'
  expect 2 full underpin fix --yes -- sh -c "$command"
  says 'No space left on device'
  never_says 'nothing to fix'
done
expect 3 full underpin run -- sh -c 'echo short; exit 3'
says 'No space left on device'
expect 2 full underpin why --json /bin/true
expect 2 full underpin fix --yes -- ./app
never_says proved
left_nothing
