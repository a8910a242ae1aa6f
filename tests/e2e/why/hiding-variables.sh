#!/usr/bin/env bash
# When a variable hides the right library, `why` and `run` name it, and their command removes it.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

make_library right/libx.so.1 'int f(void) { return 0; }'
make_library old/libx.so.1 ''
make_program bin/app 'int f(void); int main() { return f(); }' right/libx.so.1 \
  -Wl,--enable-new-dtags,-rpath,"$PWD/right"
mkdir broken
touch broken/libx.so.1
PATH=$PATH:$PWD/bin

# is_named VARIABLE ENTRY
is_named() (
  export "$1=$PWD/$2"
  for command in 'why app' 'run -- app' 'run -- bin/app'; do
    # shellcheck disable=SC2086 # it is several words
    ! underpin $command >"$stdout" 2>"$stderr" || fail "it passes: $command"
    says "found through $1"
    says "help: remove $2 from $1"
  done
  expect 1 underpin why --json app
  eval "$(jq --raw-output '.findings[0].remedies[] | select(.summary | startswith("remove")) | .command' "$stdout")"
  expect 0 app
)
is_named LD_LIBRARY_PATH old
is_named LD_LIBRARY_PATH broken
is_named LD_PRELOAD old/libx.so.1

make_library other/libx.so.2 'int f(void) { return 0; }'
ln -s libx.so.2 other/libx.so.1
LD_LIBRARY_PATH=$PWD/other expect 0 underpin why app
says 'libx.so.1 is really libx.so.2'
says 'it is found through LD_LIBRARY_PATH'
