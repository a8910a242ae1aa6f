#!/usr/bin/env bash
# A repairs file of format 1 opens, replays and is undone, also beside a new repair.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

make_widget_debs
stage usr/bin/widgetgen '#!/usr/bin/python3
import widget_tools'
chmod +x "$staging/usr/bin/widgetgen"
stage usr/lib/python3/dist-packages/widget_tools.py 'print("generated")'
make_deb widget-tools
stage_script usr/bin/gadgetgen ''
make_deb gadget-tools
make_widget_project

# package NAME, and expose VARIABLE PATH [LINE]: tables as release 0.1.0 writes them.
package() {
  printf '\n[[layer.package]]\norigin = "apt"\nname = "%s"\nversion = "1:1.0"\n' "$1"
  printf 'file = "%s_1%%3a1.0_all.deb"\nsha256 = "%s"\nsize = %s\n' "$1" \
    "$(sha256sum <"$site/apt/$1.deb" | cut -c-64)" "$(stat -c %s "$site/apt/$1.deb")"
}
expose() {
  printf '\n[[layer.expose]]\nvariable = "%s"\nmode = "append"\nbase = "packages"\npath = "%s"\n%s\n' "$1" "$2" "${3:-}"
}
mkdir .underpin
{
  printf 'format = 1\n\n[[layer]]\nid = "11111111"\ncode = "missing-header"\nsubject = "widget/widget.h"\nsummary = "a"\n'
  expose C_INCLUDE_PATH usr/include
  expose LIBRARY_PATH "usr/lib/$triplet"
  expose LD_LIBRARY_PATH "usr/lib/$triplet" 'only = ["libwidget.so.1"]'
  package libwidget1
  package libwidget-dev
  printf '\n[[layer]]\nid = "22222222"\ncode = "missing-tool"\nsubject = "widgetgen"\nsummary = "b"\n'
  expose PATH usr/bin
  package widget-tools
} >.underpin/repairs.toml

expect 0 underpin fix --replay --trust
expect 0 underpin exec -- sh -c 'widgetgen && make'
says generated
says 'widget 42'
repairs missing-tool gadgetgen
expect 0 underpin store --clean
expect 0 underpin exec -- sh -c 'widgetgen && make -B && gadgetgen'
expect 0 underpin undo 22222222
expect 127 underpin exec -- widgetgen
expect 0 underpin exec -- make -B
expect 0 underpin undo --all
left_nothing
