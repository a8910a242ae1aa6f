#!/usr/bin/env bash
# A pass is a proof only if the step that failed has run again, and its cause is gone.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

new_project() {
  next_project
  make_library opt/lib/libown.so.1 'int own(void) { return 42; }'
  make_program app 'int own(void), printf(const char*, ...); int main() { printf("%d\n", own()); }' opt/lib/libown.so.1
}

make_program tools/bin/widgetgen 'int puts(const char*); int main() { puts("made"); }'
printf 'out.c:\n\ttouch first.stamp\n\twidgetgen >out.c\n' >Makefile
repairs missing-tool make
same "$(cat out.c)" made
[[ -e first.stamp ]] || fail "another file was removed"

# Every failed target counts, in any folder, and no content is deleted.
new_project
mkdir sub
printf 'all: a b\na b:\n\t(echo head; ../app) >$@\n' >sub/Makefile
repairs missing-library sh -c 'cd sub && make -k'
same "$(cat sub/a sub/b sub/a.unfinished | xargs)" 'head 42 head 42 head'

# A target that was there before keeps what it had.
new_project
echo old >table
touch -d yesterday table
sleep 0.1
printf 'table: app\n\techo next >>table; ./app >>table\n' >Makefile
repairs missing-library make
same "$(xargs <table)" 'old next next 42'

# The target may come from a kept run.
new_project
printf 'table:\n\t./app >table\n' >Makefile
expect 2 underpin run -- make
expect 0 underpin fix --yes --json --last
json .outcome proved
same "$(cat table)" 42

new_project
expect 0 underpin fix --yes -- sh -c '[ -e table ] || ./app >table'
says 'applied, not proved'
says 'left table unfinished'

new_project
expect 0 underpin fix --yes --json -- sh -c '[ -e tried ] && exit; touch tried; ./app'
json .outcome applied
says 'nothing on this machine opened libown.so.1'

new_project
expect 1 underpin fix --yes -- sh -c 'env -u LD_LIBRARY_PATH ./app || ! mkdir tried'
says 'exits 0, but its output shows the cause again'
left_nothing

# A folder may be the target.
new_project
printf 'all: gen\n\t./app\ngen:\n\tmkdir gen\n\t./app >gen/table\n' >Makefile
repairs missing-library make
same "$(cat gen/table)" 42

# What an earlier run has left is made again too.
for first in run 'fix --dry-run'; do
  new_project
  printf 'table:\n\t./app >table\n' >Makefile
  read -ra words <<<"$first"
  ! underpin "${words[@]}" -- make &>/dev/null || fail "make passed without the library"
  repairs missing-library make
  same "$(cat table)" 42
done

# Neither a source that shares a phony target's name nor a finished namesake is moved.
new_project
mkdir a b
printf '.PHONY: check\ncheck:\n\tsh check\n\t@make -s -C b\n' >Makefile
printf 'table:\n\t../app >$@\n' >b/Makefile
repairs missing-library sh -c '[ -e a/table ] || { echo true >check; echo costly >a/table; }; make'
same "$(cat check a/table b/table | xargs)" 'true costly 42'
same "$(find . -name '*.unfinished*')" ''

# Whatever was repaired, a step that a script leaves out proves nothing.
next_project
mkdir -p sdk/include
touch sdk/include/own_kit.h
make_library sdk/lib/libown_kit.so ''
echo '#include <own_kit.h>' >header.c
echo 'int main() { int unused; }' >main.c
touch -d yesterday ./*.c
for step in 'gcc -c header.c' 'gcc main.c -lown_kit' 'gcc -Wall -Werror main.c'; do
  expect 0 underpin fix --yes --json -- sh -c "[ -d made ] || { mkdir made; $step; }"
  json .outcome applied
  rmdir made
  underpin undo --all >/dev/null
done

# The run without the repair has to fail as the log does.
gcc -c header.c 2>log || true
expect 0 underpin fix --yes --json --from log -- sh -c '[ -d made ] || ! { mkdir made; echo network down; }'
json .outcome applied
