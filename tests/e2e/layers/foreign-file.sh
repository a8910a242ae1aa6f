#!/usr/bin/env bash
# A repairs file that this user did not make is shown and approved before use.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

mkdir .underpin
cat >.underpin/repairs.toml <<'END'
format = 1
[[layer]]
id = "1234abcd"
code = "missing-library"
subject = "libx.so"
summary = "harmless\n$(touch pwned) \u001B[2J"
[[layer.expose]]
variable = "GREETING"
mode = "set"
base = "project"
path = "'$(touch pwned)"
END

for command in 'exec -- touch ran' 'fix --yes -- touch ran' env; do
  read -ra arguments <<<"$command"
  expect 2 underpin "${arguments[@]}"
  says 'set GREETING'
  says 'pass --trust'
  same "$(cat "$stdout")" ""
done
expect 0 underpin env --trust
never_says $'\e'
same "$(sh -c 'eval "$(underpin env)"; printenv GREETING')" "$PWD/'\$(touch pwned)"
same "$(ls)" ""

# An approval covers this content in this folder.
cp -r . ../clone
(cd ../clone && expect 2 underpin exec -- true)
sed -i 's/$/\r/' .underpin/repairs.toml
expect 0 underpin exec -- true
sed -i s/GREETING/LD_PRELOAD/ .underpin/repairs.toml
expect 2 underpin exec -- true

sed -i 's/format = 1/format = 3/' .underpin/repairs.toml
cp .underpin/repairs.toml before
expect 2 underpin undo --all
says 'repairs.toml:1: format: this underpin reads format 1 to 2, not 3'
cmp before .underpin/repairs.toml
