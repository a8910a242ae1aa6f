#!/usr/bin/env bash
# apt's packages are ranked by evidence, and a cached index needs no network.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

make_widget_debs
stage usr/include/unrelated/detail/widget/widget.h '#error only shares the name'
stage usr/include/unrelated/gadget.h '#error only shares the name'
make_deb libunrelated-dev

expect 1 underpin provides --offline widget/widget.h
says "apt's index of files is not in your cache"
same "$(grep -c GET "$scratch/server.log")" 0

expect 0 underpin provides --json widget/widget.h
json '.packages[] | "\(.name) \(.version) \(.source) \(.needs_root)"' 'libwidget-dev 1:1.0 apt true'
json '.packages[].command' 'sudo apt-get install libwidget-dev'
json '.namesakes[].name' libunrelated-dev
! was_downloaded libwidget || fail "a package was downloaded"

requests=$(grep -c GET "$scratch/server.log")
expect 0 underpin provides --json libwidget.so.1
json '.packages[].name' libwidget1
expect 0 underpin provides --json widget
json '.packages[] | "\(.name) \(.kind)"' 'libwidget-dev pkg-config'
expect 1 underpin provides gadget.h
says 'a file of that name is in libunrelated-dev'
never_says 'apt-get install'
same "$(grep -c GET "$scratch/server.log")" "$requests"

stage usr/bin/widgetgen ''
make_deb widget-tools
expect 1 underpin provides widgetgen
expect 0 underpin provides --refresh widgetgen
says 'sudo apt-get install widget-tools'

truncate --size 30 ~/.cache/underpin/apt/file-index
expect 0 underpin provides widgetgen

# The machine's signature checks stay on.
sed -i 's/ \[trusted=yes\]//' "$scratch/sources.list"
expect 1 env XDG_CACHE_HOME="$scratch/other" underpin provides widgetgen
says "cannot fetch apt's index of files"

stop_server
expect 0 underpin provides --refresh widgetgen
