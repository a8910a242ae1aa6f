#!/usr/bin/env bash
# `diff` ranks what differs and hides noise; `doctor --snapshot` says what `doctor` said there.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

skip_compile_probes
first_difference() { json '.differences[0] | "\(.risk) \(.second)"' "$1"; }
build_id() { readelf --notes "$1" | awk '/Build ID/ { print $3 }'; }

make_library site/libmpi.so.40 'int MPI_Init() { return 0; }'
make_program app 'int MPI_Init(); int main() { return MPI_Init(); }' site/libmpi.so.40 \
  -Wl,--enable-new-dtags,-rpath,"$PWD/site"
expect 0 underpin snapshot ./app
json '.targets[0].libraries[] | select(.name == "libmpi.so.40").build_id' "$(build_id site/libmpi.so.40)"
cp "$stdout" works.json

jq '.node = "other" | .taken = "2001" | .machine.capacity.disks[0].use.free_bytes += 4096' works.json |
  sed 's/$/\r/' | gzip >twin.json.gz
expect 0 underpin diff works.json twin.json.gz
says 'works.json and twin.json.gz agree'
expect 0 underpin diff <(underpin snapshot --json) # it has no targets, so none is compared

make_library other/libmpi.so.40 'int MPI_Init() { return 1; }'
OMP_NUM_THREADS=3 LD_LIBRARY_PATH=$PWD/other PATH=$PATH:$PWD expect 1 underpin diff --json works.json
first_difference "high loads libmpi.so.40 from $PWD/other (libmpi.so.40, build ID $(build_id other/libmpi.so.40 | cut -c -12))"
json '[.differences[].risk] | join(" ")' 'high medium medium low'

mkdir copy
cp site/libmpi.so.40 copy
LD_LIBRARY_PATH=$PWD/copy expect 1 underpin diff --json works.json
json '.differences[] | select(.topic == "library").risk' low

cp other/libmpi.so.40 site
expect 1 underpin diff --json works.json
json '.differences | map("\(.risk) \(.name)") | join(",")' 'medium libmpi.so.40'
rm site/libmpi.so.40
expect 1 underpin diff --json works.json
first_difference 'high cannot find libmpi.so.40'
underpin snapshot -o broken.json ./app
expect 1 underpin doctor --json --snapshot broken.json
first_finding missing-library libmpi.so.40

# The verdict on a snapshot is the one that the machine gave, wherever it is read.
verdict() { jq --compact-output '[.project.needs, [.findings[] | [.code, .subject]]]' "$stdout"; }
make_script old/cmake 'echo cmake version 2.8.12'
PATH=$PWD/old:$PATH underpin snapshot -o old.json
for name in ell paddle@2.2 pytorch cntk; do
  status=0
  PATH=$PWD/old:$PATH underpin doctor --json --for $name >"$stdout" || status=$?
  there=$(verdict)
  expect $status underpin doctor --json --for $name --snapshot old.json
  same "$(verdict)" "$there"
  says 2.8.12
done

printf '%s\n' 'format = 1' 'name = "own"' 'title = "Own"' 'need = [{ header = "stdio.h" }]' >own.toml
expect 2 underpin doctor --for own.toml --snapshot old.json
says 'did not look for header stdio.h'
underpin snapshot --for own.toml -o own.json
expect 0 underpin doctor --for own.toml --snapshot own.json
expect 0 underpin diff own.json

refuses() {
  expect 2 underpin diff works.json "$1"
  says "$2"
  expect 2 underpin doctor --snapshot "$1"
  says "$2"
}
head -c 2000 works.json >cut.json
refuses cut.json 'cut.json is truncated'
jq '.underpin_snapshot = 2' works.json >newer.json
refuses newer.json 'format 2, but this underpin reads up to 1'
jq '.machine.tools = 3' works.json >damaged.json
refuses damaged.json '.machine.tools has the wrong type'
underpin snapshot --markdown -o report.md
refuses report.md 'without --markdown'
refuses app 'app is not a snapshot'
refuses /dev/null 'is empty'
refuses absent.json 'No such file'
printf '%100000s' '' | tr ' ' '[' >deep.json
refuses deep.json 'is not a snapshot'
mkfifo pipe
expect 2 underpin snapshot -o pipe
[[ -p pipe ]] || fail "the pipe was replaced"
