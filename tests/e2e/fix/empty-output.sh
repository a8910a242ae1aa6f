#!/usr/bin/env bash
# An output that a missing program left empty is made again, or else named.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

make_program tools/bin/widgetgen 'int puts(const char*); int main() { puts("made"); }'
printf 'out.c:\n\ttouch first.stamp\n\twidgetgen >out.c\n' >Makefile
touch -d yesterday old.c

expect 0 underpin fix --yes -- make
says 'removing out.c'
same "$(cat out.c)" made
[[ -e first.stamp && -e old.c ]] || fail "another file was removed"

expect 0 underpin undo
rm out.c
expect 0 underpin fix --yes -- sh -c '[ -e out.c ] || widgetgen >out.c'
says 'the failed run left out.c empty'

expect 0 underpin undo
rm out.c
expect 0 underpin fix --yes -- sh -c 'widgetgen >out.c'
never_says empty
