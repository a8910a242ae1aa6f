#!/usr/bin/env bash
# A project ends at a repository, and the home folder has no projects in it.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

repair_here() {
  make_library lib/libown.so.1 'int own(void) { return 0; }'
  make_program app 'int own(void); int main() { return own(); }' lib/libown.so.1
  expect 0 underpin fix --yes -- ./app
}
repairs_in() { (mkdir -p "$1" && cd "$1" && underpin env --json | jq '.repairs | length'); }

repair_here
git init -q clone
same "$(repairs_in plain/deep) $(repairs_in clone) $(repairs_in clone/deep)" '1 0 0'
cd
repair_here
same "$(repairs_in .) $(repairs_in below)" '1 0'

# -fcommon makes the build's objects out of date, and nobody else's.
old_source() {
  mkdir "$1"
  echo 'int counter; int main() { return counter; }' >"$1/a.c"
  echo 'int counter;' >"$1/b.c"
  printf 'app: a.o b.o\n\tcc a.o b.o -o app\n' >"$1/Makefile"
}
mkdir other "$scratch/clones"
git init -q "$scratch/clones/other"
for top in ~ "$scratch/clones"; do
  cd "$top"
  touch other/kept.o
  old_source old
  git init -q old
  repairs tool-too-new make -C old
  [[ other/kept.o -nt $scratch/bin/underpin ]] || fail "another project's object was dated back"
done
