#!/usr/bin/env bash
# Corrupt, endless and hostile files get a finding or a clear error, and their text stays text.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"

make_versioned lib/libx.so V1 V2
make_lister app "$(calls f2)" lib/libx.so -Wl,-rpath,lib
mkdir damaged
RANDOM=1
for ((copy = 0; copy < 60; ++copy)); do
  for original in app lib/libx.so; do
    file=damaged/$copy-$(basename $original)
    cp $original "$file"
    printf -v byte '\\x%x' $((RANDOM % 256))
    poke "$file" $((4 + RANDOM % 1600)) "$byte\\xff"
    ((copy % 5)) || truncate --size $((4 + RANDOM % 12000)) "$file"
  done
done
status=0
underpin why --json damaged/* >"$stdout" 2>"$stderr" || status=$?
((status == 1 || status == 2)) || fail "exit status $status"
json "(.targets | length) + $(grep -c 'cannot judge' "$stderr" || true)" 120
expect 1 underpin why damaged

mkfifo pipe.so
ln -s circle circle
echo text >notes
while read -r target message; do
  expect 2 underpin why "$target" app
  says "$message"
  says 'app: loads'
done <<'END'
pipe.so it is not a regular file
circle Too many levels of symbolic links
notes it is a text file
absent not a file, a program on PATH
END
expect 2 underpin why
says 'no target'
expect 2 underpin why --import a..b
says 'is not the name of a Python module'

# A thousand names, and a thousand folders to look for each in.
make_library libvast.so '' -Wl,-rpath,"$(seq -s : -f /absent/%g 1100)" \
  "-Wl,$(seq -s , -f --auxiliary=lib%g.so 1000)"
expect 2 underpin why libvast.so
says 'exceeds the limit of 1000000 places'

folder=$'it\'s $(touch ran) \e[2J'
make_library "$folder/"$'lib\e[31m.so' ''
make_lister app '' "$folder"/lib*
expect 1 underpin why app
never_says $'\e'
says 'lib\x1b[31m.so is needed'
folder=$'it\'s `touch ran` \e[2J'
mv it* "$folder"
expect 1 underpin why --json app
eval "$(jq --raw-output '.findings[0].remedies[0].command' "$stdout")"
expect 0 ./app
[[ ! -e ran ]] || fail 'a file name was run'
