#!/usr/bin/env bash
# A repairs file is rebuilt elsewhere from the same bytes, and the store lets go of it.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

make_widget_debs
make_widget_project
repairs missing-header make
expect 0 underpin store --clean --json
json '[.entries[].packages[]] | sort | join(", ")' 'libwidget-dev 1:1.0, libwidget1 1:1.0'
expect 0 underpin exec -- make -B

first=$PWD
colleague() {
  next_project
  export HOME=$PWD.home
  mkdir "$HOME" .underpin
  make_widget_project
  cp "$first/.underpin/repairs.toml" .underpin
}
colleague
expect 0 underpin fix --replay --trust
expect 0 underpin exec -- make
says 'widget 42'
rm app
expect 0 underpin undo --all
expect 0 underpin store --clean
expect 0 underpin store --json
json '.entries | length' 0

stage usr/include/widget/widget.h 'int another(void);'
make_deb libwidget-dev libwidget1
colleague
expect 1 underpin fix --replay --trust
says libwidget-dev
expect 0 underpin store --json
json '[.entries[].path | split("/")[-2]] | join(" ")' trees # that of libwidget1, which has not changed
