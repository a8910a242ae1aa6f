#!/usr/bin/env bash
# run sees what a command looks for, and the command cannot tell.
# shellcheck source=../lib.sh disable=SC2016
source "$(dirname "$0")/../lib.sh"

# unchanged COMMAND...: output and status are the same under run, also for a child of a shell.
unchanged() {
  local plain
  plain=$("$@" 2>&1) || fail "it fails by itself: $*: $plain"
  same "$(underpin run -- "$@" 2>&1)" "$plain"
  same "$(underpin run -- sh -c '"$@"; exit' - "$@" 2>&1)" "$plain"
}

# Each of these starts its child in another way. None of the ways loses the watcher.
printf 'all:\n\t@sh -c "grep -c watcher /proc/\\$$\\$$/maps; exit"\n' >Makefile
for start in make 'env make' 'timeout 60 make' 'bash -c make' 'perl -e exec(make)'; do
  # shellcheck disable=SC2086
  expect 0 underpin run -- $start
done
expect 0 underpin run -- python3 -c 'import subprocess; subprocess.run("make", check=True)'
expect 2 make

unchanged sh -c 'env | grep -v "^_=\|^SHLVL=\|^OLDPWD=" | sort'
unchanged python3 -c 'import os; print("LD_PRELOAD" in os.environ, os.listdir("/proc/self/fd"))'
unchanged bash -c 'echo "${LD_PRELOAD-unset}"; ls /proc/$$/fd; ldd /bin/true | cut -d " " -f 1'
unchanged sh -c 'ulimit -v 12000; /bin/sh -c "echo small"'
unchanged sh -c 'ulimit -f 0; /bin/sh -c "command -v absent || echo none"'

show='#include <stdio.h>
#include <stdlib.h>
int main() { puts(getenv("LD_PRELOAD") ?: "unset"); }'
make_program static "$show" -static
unchanged ./static
make_program sanitized "$show" -fsanitize=address
ASAN_OPTIONS=detect_leaks=0 unchanged ./sanitized
make_program sanitized "$show" -fsanitize=address -static-libasan
ASAN_OPTIONS=detect_leaks=0 unchanged ./sanitized
if make_program narrow "$show" -m32 2>/dev/null && ./narrow >/dev/null 2>&1; then
  unchanged ./narrow
fi
make_program shows "$show"
make_library libown.so 'int own;'
LD_PRELOAD=$PWD/libown.so unchanged ./shows

# dlopen still searches the RUNPATH of its caller, and its message outlives a look-up.
make_library plugins/libplugin.so 'int plugin;'
make_program host '#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>
int main(int count, char** names) {
  void* library = dlopen("libplugin.so", RTLD_NOW);
  dlopen("libextra.so.3", RTLD_NOW);
  access("/usr/include/absent.h", F_OK);
  puts(count > 1 ? "error: neither the plugin nor the extra engine is usable" : dlerror());
  return count > 1 || !library;
}' -Wl,-rpath,'$ORIGIN/plugins'
unchanged ./host
expect 1 underpin run --json -- ./host fail
first_finding missing-library libextra.so.3
says 'host looked for libextra.so.3'

# A process that outlives underpin starts its children without a complaint from the loader.
mkfifo gate
underpin run -- sh -c '(read -r line <gate; ./shows) >late 2>&1 &'
echo >gate
wait_for grep -q . late
same "$(cat late)" unset

# What a search finds in a later folder was not missed.
mkdir include
touch include/gadget.h
expect 1 underpin run --json -- sh -c 'echo "#include <gadget.h>" | cc -E -idirafter include - >/dev/null
  echo "error: gadget is required"; exit 1'
first_finding undetermined ""

# Where nothing can be watched, the log still speaks.
echo '#include <absent/absent.h>' >a.c
LD_PRELOAD=$PWD/libown.so expect 1 underpin run --json -- cc -c a.c
first_finding missing-header absent/absent.h
