#!/usr/bin/env bash
# `store --clean` keeps what any project's repairs and built files use, and `undo` names those files.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

keeps_all() {
  expect 0 underpin store --clean --json
  json '.removed | length' 0
}

make_widget_debs
make_widget_project
repairs missing-header make
expect 0 underpin exec -- sh -c 'cc app.c -o tied -lwidget -Wl,-rpath,"$LD_LIBRARY_PATH"'
mv tied "$scratch"
XDG_STATE_HOME=$scratch/state keeps_all

cp .underpin/repairs.toml "$scratch"
echo '<<<<<<< HEAD' >>.underpin/repairs.toml
keeps_all
says 'cannot be read'
# Release 0.1.0 kept no record in the store.
rm -r ~/.cache/underpin/store/v1/holders
keeps_all
cp "$scratch/repairs.toml" .underpin
expect 0 underpin exec -- ./app

mv "$PWD" ~/renamed
cd ~
keeps_all
cd renamed
expect 0 underpin exec --trust -- ./app

mv "$scratch/tied" .
make_program plain 'int main() {}'
expect 0 underpin undo --json
json '[.built_files[] | split("/")[-1]] | join(" ")' 'app tied'
expect 0 underpin store --clean --json
json '[.entries[] | (.path | split("/")[-2]), (.built_files[] | split("/")[-1])] | join(" ")' 'prefixes app tied'
expect 0 ./tied
rm app tied
expect 0 underpin store --clean --json
json '.entries | length' 0

# A deleted project holds nothing.
repairs missing-header make -B
cd ~
rm -r renamed
expect 0 underpin store --clean --forget-missing --json
json '.entries | length' 0
