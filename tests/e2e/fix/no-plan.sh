#!/usr/bin/env bash
# Whenever fix stops, it says why and what remains. A need behind the first finding is met too.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

make_widget_debs
stage_script usr/bin/widgetgen 'echo generated'
make_deb widget-tools

expect 1 underpin fix --yes --json -- sh -c 'echo it broke; exit 3'
json '.obstacles[0] | test("no repair is possible, because the cause is not known")' true
json '[.remaining[].code] | join(" ")' undetermined

echo 'int main() { return }' >bug.c
expect 1 underpin fix --yes --json -- sh -c 'widgetgen && cc bug.c'
json '"\([.findings[].code]) \([.remaining[].code])"' '["missing-tool","source-bug"] ["source-bug"]'
json '.obstacles[-1] | test("cannot repair.*underpin explain source-bug")' true

next_project
expect 1 underpin fix --yes -- sh -c 'echo "configure: error: libnowhere is required."; exit 1'
says 'no package is known to supply libnowhere'
never_says CMake

# The message names the library and no file of it.
cat >configure <<'END'
#!/bin/sh
echo 'int main() {}' | cc -xc - -lwidget 2>/dev/null || { echo 'configure: error: libwidget is required.'; exit 1; }
END
chmod +x configure
repairs missing-package ./configure
json '.remaining | length' 0

# The script calls a function of its own before it has defined it.
next_project
printf 'command -v widgetgen || give_up\nwidgetgen\n' >autogen.sh
expect 0 underpin fix --yes --json -- sh autogen.sh
json '"\(.findings[0].subject) \(.repairs[0].subject)"' 'give_up widgetgen'

# make goes on without the flags of a pkg-config that knows no such package.
next_project
make_widget_project
printf 'app: ; cc app.c $(shell pkg-config --cflags --libs widget) -o app\n' >Makefile
repairs missing-package make

# A project's own CMake message names a header.
next_project
stage usr/include/gizmo.h ''
make_deb libgizmo-dev
printf 'cmake_minimum_required(VERSION 3.16)\nproject(kit C)\nset(name gizmo.h)\nfind_path(FOUND ${name})
if(NOT FOUND)\nmessage(FATAL_ERROR "Could not find gizmo.h on your system")\nendif()\n' >CMakeLists.txt
repairs missing-package cmake -B build
