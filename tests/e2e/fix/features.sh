#!/usr/bin/env bash
# A feature that the command asks for and configure silently drops is a need, and a build folder
# that remembers the miss looks again with the user's options.
# shellcheck source=../lib.sh disable=SC2016
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$(dirname "$0")/../packages.sh"

make_widget_debs
stage usr/include/sndfile.h ''
make_deb libsndfile1-dev

new_project() {
  next_project
  printf '%s\n' '#include <stdio.h>' 'int main() {' '#ifdef HAVE_WIDGET_WIDGET_H' \
    'printf("widget ");' '#endif' 'puts(COLOUR); }' >app.c
}

autoconf_project() {
  new_project
  cat >configure.ac <<'END'
AC_INIT([app], [1])
AC_PROG_CC
AC_ARG_WITH([widget], [], [AC_CHECK_HEADERS([widget/widget.h])])
AC_ARG_WITH([gadget], [], [AC_CHECK_HEADERS([gadget.h])])
AC_CHECK_HEADERS([sndfile.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
  printf 'app: app.o\nCPPFLAGS = @DEFS@ -DCOLOUR=\\"red\\"\n' >Makefile.in
  autoconf
}

autoconf_project
expect 0 underpin run --json -- ./configure --with-widget
json '.findings[0] | "\(.severity) \(.subject)"' 'warning widget/widget.h'
repairs missing-header sh -c './configure -C --with-widget && make'
same "$(./app)" 'widget red'
json '.optional_packages | join(" ")' libsndfile1-dev
! was_downloaded libsndfile1-dev || fail "what was not asked for was fetched"

autoconf_project
expect 0 underpin fix --yes -- ./configure --without-widget
says 'nothing to fix'
expect 0 underpin fix --yes --json -- ./configure --with-gadget
json '"\(.outcome) \(.unmet[0].subject)"' 'passes gadget.h'
says 'not met: `--with-gadget` asks for gadget'

# A cache hides the search, and may hold a "no" of the user's own.
autoconf_project
./configure -C --with-widget ac_cv_header_stdio_h=no >/dev/null
repairs missing-header ./configure -C --with-widget
grep -q 'ac_cv_header_stdio_h=no' config.cache

# The package is not always enough.
autoconf_project
expect 0 underpin fix --yes --json -- sh -c './configure --with-widget; echo "widget support: no"'
json .outcome applied
says 'the feature may still be off'

# The command passed before, so a feature that breaks it is taken back.
autoconf_project
expect 0 underpin fix --yes --json -- sh -c './configure --with-widget && ! grep -q WIDGET_H Makefile'
json '"\(.outcome) \(.unmet[0].subject)"' 'passes widget/widget.h'
left_nothing

new_project
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(app C)
include(CheckIncludeFile)
add_executable(app app.c)
add_compile_definitions(COLOUR="${COLOUR}")
if(USE_WIDGET)
  check_include_file(widget/widget.h HAS_IT)
endif()
if(HAS_IT)
  add_compile_definitions(HAVE_WIDGET_WIDGET_H)
endif()
END
cmake -B build -DCOLOUR=blue >/dev/null
repairs missing-header sh -c 'cmake -B build -DUSE_WIDGET=ON && make -C build'
same "$(build/app)" 'widget blue'

# Without the feature there is no such target.
new_project
printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(app C)' 'find_path(PART widget/widget.h)' \
  'if(WITH_WIDGET AND PART)' 'add_library(glue app.c)' 'target_compile_definitions(glue PRIVATE COLOUR="")' \
  'endif()' >CMakeLists.txt
expect 0 underpin fix --yes --json -- sh -c 'cmake -B build -DWITH_WIDGET=ON && make -C build app.c.o'
json '"\(.outcome) \(.supplied[0].package)"' 'proved libwidget-dev'

meson_project() {
  new_project
  printf '%s\n' "option('widget', type: 'boolean')" "option('colour', type: 'string')" >meson_options.txt
  printf '%s\n' "project('app', 'c')" "widget = dependency('widget', required: false)" \
    "flags = ['-DCOLOUR=\"@0@\"'.format(get_option('colour'))]" 'if widget.found()' \
    "  flags += '-DHAVE_WIDGET_WIDGET_H'" 'endif' \
    "executable('app', 'app.c', c_args: flags, dependencies: widget)" >meson.build
}

meson_project
repairs missing-package sh -c 'meson setup build -Dwidget=true -Dcolour=green && ninja -C build'
same "$(underpin exec -- build/app)" 'widget green'

meson_project
printf '%s\n' '#include <widget/widget.h>' 'int (*used)(void) = widget;' >>app.c
meson setup build >/dev/null
meson configure build -Dcolour=pink
repairs missing-header ninja -C build
same "$(underpin exec -- build/app)" 'widget pink'
expect 0 underpin undo --all
expect 1 ninja -C build
says 'widget/widget.h: No such file'
expect 0 meson configure build
never_says underpin/store

# Meson keeps its compiler flags, and forgets a check that an earlier run has cached.
new_project
echo "option('widget', type: 'boolean')" >meson_options.txt
printf '%s\n' "project('app', 'c')" \
  "has_it = meson.get_compiler('c').has_header('widget/widget.h')" \
  "executable('app', 'app.c', c_args: has_it ? ['-DHAVE_WIDGET_WIDGET_H'] : [])" >meson.build
CFLAGS="-DCOLOUR='\"grey\"'" meson setup build >/dev/null
repairs missing-header sh -c 'meson setup --reconfigure build -Dwidget=true && ninja -C build'
same "$(build/app)" 'widget grey'
