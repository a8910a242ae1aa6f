#!/usr/bin/env bash
# Two fixes at once both count, and a kill at any moment leaves a sound store.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

make_widget_debs
make_widget_project
make_library lib/libown.so.1 'int own(void) { return 0; }'
make_program own 'int own(void); int main() { return own(); }' lib/libown.so.1
underpin fix --yes -- ./own &>/dev/null &
racers=($!)
for name in one two; do
  underpin fix --yes -- cc app.c -lwidget -o $name &>/dev/null &
  racers+=($!)
done
for racer in "${racers[@]}"; do wait "$racer"; done
expect 0 underpin env --json
json '[.repairs[].code] | sort | join(" ")' 'missing-header missing-library'
expect 0 underpin undo "$(jq --raw-output '.repairs[] | select(.code == "missing-header").id' "$stdout")"

# Each round is killed one step later than the last.
for ((lines = 1; ; ++lines)); do
  rm -rf ~/.cache/underpin/store
  : >log
  setsid underpin fix --yes -- make -B &>log &
  while kill -0 $! 2>/dev/null && (($(wc -l <log) < lines)); do sleep 0.005; done
  kill -KILL -- -$! 2>/dev/null || break
  wait $! 2>/dev/null || true
  expect 0 underpin exec -- ./own
  expect 0 underpin fix --yes -- make -B
  says 'widget 42'
  expect 0 underpin undo
  lines=$((lines + 2))
done
((lines > 4)) || fail 'no fix was killed'
