#!/usr/bin/env bash
# A header, a link library, a soname and a program each come from a package.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

make_widget_debs
stage usr/include/unrelated/gadget.h '#error only shares the name'
make_deb libunrelated-dev
stage usr/bin/widgetgen '#!/bin/sh
echo generated'
chmod +x "$staging/usr/bin/widgetgen"
make_deb widget-tools
make_widget_project

expect 2 underpin run --json -- make
first_finding missing-header widget/widget.h
same "$(grep -c GET "$scratch/server.log")" 0

expect 1 underpin fix --dry-run -- make
says 'unpack libwidget-dev 1:1.0 and 1 more package'
says 'sudo apt-get install libwidget-dev'
! was_downloaded libwidget || fail "a dry run downloaded a package"
left_nothing

expect 0 underpin fix --yes -- sh -c 'widgetgen && make'
says 'widget 42'
says '(2 repairs, 2 re-runs)'
[[ ! -e $scratch/script-ran ]] || fail "a maintainer script ran"
expect 0 underpin exec -- pkg-config --variable=prefix widget
says "$HOME/.cache/underpin/"

expect 0 underpin undo --all
rm -r ~/.cache/underpin/store/v1/prefixes # where its run path leads
cp app "$scratch" # above the store, whose own files are no copies to use
expect 0 underpin fix --yes --json -- "$scratch/app"
first_finding missing-library libwidget.so.1
json '.repairs[0].packages[0].name' libwidget1
expect 0 underpin undo --all
expect 0 underpin fix --yes --json -- gcc -xc /dev/null -shared -lwidget
first_finding missing-link-library widget
expect 0 underpin undo --all

echo '#include <gadget.h>' >gadget.c
expect 1 underpin fix --yes -- gcc -c gadget.c
says 'no package is known to supply gadget.h'
says 'a file of that name is in libunrelated-dev (in /usr/include/unrelated)'
expect 1 underpin fix --yes -- no-such-program
says 'no program called no-such-program is on PATH'
says 'not repaired: nothing was changed'
left_nothing
