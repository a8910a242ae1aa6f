#!/usr/bin/env bash
# Help shows examples, and bad usage exits 2 with its cause.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

expect 0 underpin --help
mapfile -t commands < <(sed -n '/^Usage:/,/^Options:/s/^  \([a-z]*\) .*/\1/p' "$stdout")
((${#commands[@]} >= 5)) || fail "the help lists too few commands"
for command in "${commands[@]}"; do
  expect 0 underpin "$command" --help
  sed -n '/^Example/,$p' "$stdout" | grep -qF "underpin $command" || fail "$command has no example"
done

expect 2 underpin
expect 2 underpin fxi
says 'did you mean `fix`'
expect 0 underpin help undo
says 'underpin undo --all'
expect 2 underpin fix -- CC=gcc make
says 'underpin fix -- env CC=gcc make'
expect 2 underpin run
says 'no command to run'
expect 2 underpin fix --json --yse -- true
json '.error | contains("--yse")' true

# Whatever follows the command's name is the command's.
expect 0 underpin run printf '%s|' --json '[a,b]' -- '' --help
same "$(cat "$stdout")" '--json|[a,b]|--||--help|'

# Output that a program was to read is never lost in silence.
for command in 'why --json /bin/true' 'sync --print-cmake'; do
  expect 2 sh -c "underpin $command >/dev/full"
  says 'cannot write to standard output: No space left on device'
done
