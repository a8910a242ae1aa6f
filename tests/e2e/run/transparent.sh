#!/usr/bin/env bash
# The command cannot tell that run is there: streams, order, input and status.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

expect 0 underpin run -- sh -c 'cat; echo warning >&2' <<<$'in\x01put'
same "$(cat "$stdout")" $'in\x01put'
same "$(cat "$stderr")" warning

expect 42 underpin run -- sh -c 'exit 42'
same "$(cat "$stdout")" ""
says 'error[undetermined]: the command exits with status 42'
never_says $'\e'

expect 139 underpin run --json -- sh -c 'echo out; kill -SEGV $$'
json '[.schema, .command.status, .findings[0].code] | join(" ")' '1 139 undetermined'
same "$(cat "$stderr")" out

interleave='for i in $(seq 300); do echo "out $i"; echo "err $i" >&2; done'
same "$(underpin run -- sh -c "$interleave" 2>&1)" "$(sh -c "$interleave" 2>&1)"

head -c 5000000 /dev/urandom >noise
underpin run -- cat noise | cmp - noise
same "$(underpin run -- yes 2>"$stderr" | head -n 1 || true)" y
same "$(cat "$stderr")" ""

# Output arrives while the command still runs.
mkfifo gate
underpin run -- sh -c 'printf early; cat gate' >live &
wait_for grep -q early live
echo >gate
wait $!

# A process that is left in the background neither holds run up nor loses its output.
underpin run -- sh -c '(cat gate; echo late) &' >live
echo >gate
wait_for grep -q late live
