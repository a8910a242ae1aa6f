#!/usr/bin/env bash
# A header and its library come from the same tree or package.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

right='struct g { long pad; int v; }; int gauge(struct g*);'
wrong='struct g { int v; long pad; }; int gauge(struct g*);'
code="$right int gauge(struct g* p) { return p->v; }"
app='#include <gauge.h>
int main(void) { struct g x = {.v = 42}; return gauge(&x) != 42; }'
make_library ~/system/libgauge.so.1 "$code"
ln -s libgauge.so.1 ~/system/libgauge.so

# vendored FOLDER: a new project that keeps a header for another build of the library.
vendored() {
  next_project
  mkdir -p "$1"
  echo "$wrong" >"$1/gauge.h"
  echo "$app" >app.c
  printf 'app: app.o\n\tcc app.o -lgauge -o app\n' >Makefile
}

vendored third_party/gauge_msvc
expect 1 underpin fix --yes -- make
says 'third_party/gauge_msvc/gauge.h is meant for another platform'
left_nothing

vendored third_party/old
LIBRARY_PATH=~/system expect 1 underpin fix --yes -- make
says "does not come with $HOME/system/libgauge.so"
expect 1 underpin fix --yes -- cc app.c -lgauge
says 'does not come with the library that the build links as -lgauge'

# Nothing shows the library until the link fails, and then none is taken from elsewhere.
LD_RUN_PATH=~/system expect 1 underpin fix --yes -- make
says 'but the library is not installed with it'

# Its own library comes with a header, even without the link that the linker looks for.
next_project
echo "$app" >app.c
mkdir -p ~/sdk/include
echo "$wrong" >~/sdk/include/gauge.h
make_library ~/sdk/lib/libgauge.so.2 "$wrong int gauge(struct g* p) { return p->v; }"
expect 0 underpin fix --yes --json -- sh -c 'cc app.c -lgauge && ./a.out'
json .runs 2
rm -r ~/sdk

stage usr/include/gauge.h "$right"
make_library "$staging/usr/lib/$triplet/libgauge.so" "$code"
make_deb libgauge-dev
vendored third_party/old
LIBRARY_PATH=~/system repairs missing-header sh -c 'make && ./app'
json '.repairs[0].packages[0].name' libgauge-dev
