#!/usr/bin/env bash
# A file of the right name and symbols is no candidate if it would give wrong results.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

solver='int solve(void) { return 0; }'
user='int solve(void); int main() { return solve(); }'
for folder in tests/lib build/mock_cuda FakeDriver libstubs test-data; do
  next_project
  make_library $folder/libsolver.so.2 "$solver"
  make_program app "$user" $folder/libsolver.so.2
  expect 1 underpin run -- sh -c './app || exit 1'
  says 'may be a mock for tests'
  never_says 'on the library path'
done

# A test's own helper is what it wants, and the project may lie in a folder of any name.
mkdir -p "$scratch/tests/mock-up"
cd "$scratch/tests/mock-up"
make_library tests/lib/libsolver.so.2 "$solver"
make_program tests/bin/check "$user" tests/lib/libsolver.so.2
repairs missing-library tests/bin/check

next_project
make_library "$scratch/gone/libtable.so.1" 'int table[8];'
make_program app 'extern int table[8]; int main() { return table[7]; }' "$scratch/gone/libtable.so.1"
rm -r "$scratch/gone"
make_library a/libtable.so.1 'int table[2];'
make_library b/libtable.so.1 'int table[8];'
repairs missing-library ./app
says 'its table has 8 bytes, and the program was built for 32'
json '.repairs[0].summary' 'put b on the library path'

# It has to fit each program of the command.
underpin undo --all
make_program small 'extern int table[2]; int main() { return table[1]; }' a/libtable.so.1
expect 1 underpin fix --dry-run --json -- sh -c './small && ./app'
json '.plans | map(select(startswith("put"))) | length' 0

next_project
mkdir -p tests/include
touch tests/include/own_helper.h
echo '#include <own_helper.h>' >tests/check.c
repairs missing-header sh -c 'cd tests && gcc -c check.c'

# An extension that was built against the torch of another environment.
next_project
for name in new old; do
  python3 -m venv --without-pip ~/.virtualenvs/$name
  torch=$(~/.virtualenvs/$name/bin/python -c 'import site; print(site.getsitepackages()[0])')/torch
  make_library "$torch/lib/libc10.so" "int api_$name(void) { return 0; }"
  echo 'import ctypes; ctypes.CDLL(__path__[0] + "/lib/libc10.so")' >"$torch/__init__.py"
done
make_library ext.so 'int api_old(void); int (*f)(void) = api_old;' "$torch/lib/libc10.so"
PATH=~/.virtualenvs/new/bin:$PATH
for first in 'torch, ctypes' ctypes; do
  expect 1 underpin fix --dry-run --json -- python -c "import $first; ctypes.CDLL('./ext.so')"
  json '.plans | map(select(test("virtualenvs/old"))) | length' 0
done
