#!/usr/bin/env bash
# One apt-get fetches all packages of a repair. If it misses one, the others are not fetched again.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

make_widget_debs
make_widget_project
watch_arguments apt-get

expect 0 underpin fix --yes -- make
says '[2/2] fetching libwidget-dev'
same "$(grep -c ' download ' "$scratch/arguments")" 1

expect 0 underpin undo --all
rm -r app ~/.cache/underpin/store "$site/apt/libwidget-dev.deb"
expect 1 underpin fix --yes -- make
says 'cannot download libwidget-dev'
left_nothing
same "$(grep -c 'GET .*/libwidget1' "$scratch/server.log")" 2
