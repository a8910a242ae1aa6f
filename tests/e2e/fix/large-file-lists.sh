#!/usr/bin/env bash
# Large lists of files are kept for weeks, while the versions of packages stay current.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

make_widget_debs
make_widget_project
expect 0 underpin provides widget/widget.h
state=~/.cache/underpin/apt
grow_lists() { truncate --size 150M "$state"/lists/*Contents*; }
fetches() { grep -c 'GET.*/apt/.*Contents.* 200' "$scratch/server.log"; }

grow_lists
make_library "$staging/usr/lib/$triplet/libwidget.so.1" 'int widget(void) { return 43; }'
stage usr/bin/widgetgen ''
version=1:1.1 make_deb libwidget1
expect 0 underpin fix --yes -- make
says 'widget 43'
touch --date '3 weeks ago' "$state/file-index"
expect 1 underpin provides widgetgen
same "$(fetches)" 1

touch --date '5 weeks ago' "$state/file-index"
expect 0 underpin provides widgetgen
same "$(fetches)" 2

# A new source is read at once.
mv "$site/apt" "$site/first"
mkdir "$site/apt"
stage_script usr/bin/gadgetgen true
make_deb gadget
echo "deb [trusted=yes] $address/first ./" >>"$scratch/sources.list"
grow_lists
expect 0 underpin fix --yes -- gadgetgen
