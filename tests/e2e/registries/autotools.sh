#!/usr/bin/env bash
# The distribution's autotools work from the store, and those that configure.ac needs come in one round.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

need_program autoreconf
command -v apt-get >/dev/null || skip 'this machine has no apt'
! command -v aclocal libtoolize >/dev/null || skip 'this machine has automake or libtool'

printf 'AC_INIT([kit], [1])\nAM_INIT_AUTOMAKE([foreign])\nLT_INIT\nAX_PTHREAD\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n' >configure.ac
printf 'lib_LTLIBRARIES = libkit.la\nlibkit_la_SOURCES = kit.c\n' >Makefile.am
echo 'int kit;' >kit.c
expect 0 underpin fix --yes --json -- sh -c 'autoreconf -fi && ./configure && make'
json '"\(.runs) \([.repairs[0].packages[].name | select(test("^(automake|libtool|autoconf-archive)$"))] | sort)"' '2 ["autoconf-archive","automake","libtool"]'
[[ -e .libs/libkit.so ]] || fail "no library was built"
