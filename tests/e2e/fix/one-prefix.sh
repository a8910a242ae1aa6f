#!/usr/bin/env bash
# A project's packages share one prefix, which works as an install would.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

lib=usr/lib/$triplet
make_library "$staging/$lib/refmath/libmath.so.3" 'int math(void) { return 7; }'
ln -s libmath.so.3 "$staging/$lib/refmath/libmath.so"
stage usr/include/math-suite/solver.h 'int math(void);'
stage usr/include/mathkit.h ''
stage_script DEBIAN/postinst "touch $scratch/script-ran
for_linking=/$lib/libmath.so
update-alternatives --install \$for_linking math /$lib/refmath/libmath.so 10 \\
  --slave \${for_linking}.3 math3 /$lib/refmath/libmath.so.3"
make_library "$staging/$lib/private/libhelper.so" 'int helper(void) { return 0; }'
make_deb libmathkit-dev

stage usr/share/gen/template 'from the template'
stage_script usr/bin/gen 'cat /usr/share/gen/template'
stage_script usr/bin/true 'exit 1'
stage usr/share/perl5/Gen.pm 'package Gen; 1;'
stage usr/lib/python3/dist-packages/gen_module.py 'answer = 42'
make_program "$staging/usr/bin/gen-binary" 'int helper(void); int main() { return helper(); }' \
  -L"$(make_library "$staging/$lib/gen/libgen.so.1" 'int helper(void) { return 0; }' && echo "$staging/$lib/gen")" \
  -l:libgen.so.1 -Wl,-rpath,"/$lib/gen"
make_deb gen

# Half of it, zlib, is on the machine.
stage "$lib/cmake/Kit/KitConfig.cmake" 'get_filename_component(_IMPORT_PREFIX ${CMAKE_CURRENT_LIST_DIR}/../../../.. ABSOLUTE)
foreach(file ${_IMPORT_PREFIX}/'"lib/$triplet"'/libz.so /usr/share/kit/data)
  if(NOT EXISTS ${file})
    message(FATAL_ERROR "no ${file}")
  endif()
endforeach()'
stage usr/share/kit/data ''
make_deb libkit-dev

# One round meets both needs.
printf '#include <mathkit.h>\n#include <solver.h>\nint helper(void);\nint main() { return math() - 7 + helper(); }' >app.c
cat >Makefile <<END
all: generated app
generated: ; gen >generated
app: ; cc -I/usr/include/math-suite app.c -lmath -L/$lib/private -l:libhelper.so -o app
END
expect 0 underpin fix --yes --json -- make -k
json '"\(.runs) \([.repairs[].packages[].name] | sort)"' '2 ["gen","libmathkit-dev"]'
first=$(jq --raw-output '.repairs[0].id' "$stdout")
same "$(cat generated)" 'from the template'
[[ ! -e $scratch/script-ran ]] || fail "a maintainer script ran"
gen=$(underpin exec -- sh -c 'command -v gen')
expect 0 underpin exec -- gen-binary
expect 0 underpin exec -- perl -MGen -e 1
[[ ! -e ${gen%/*}/true ]] || fail "the prefix hides a file of the machine"

# Only the distribution's Python sees its modules, and `why` knows that.
expect 0 underpin exec -- python3 -c 'import gen_module'
expect 0 underpin exec -- underpin why --import gen_module
python3 -m venv --without-pip ~/venv
expect 1 underpin exec -- ~/venv/bin/python -c 'import gen_module'
expect 1 underpin exec -- underpin why --python ~/venv/bin/python --import gen_module
mkdir ~/own
echo 'print("my own hook")' >~/own/sitecustomize.py
PYTHONPATH=~/own expect 0 underpin exec -- python3 -c ''
says 'my own hook'

# The prefix grows where it is, and shrinks again.
printf 'cmake_minimum_required(VERSION 3.16)\nproject(app C)\nfind_package(Kit REQUIRED)\n' >CMakeLists.txt
repairs missing-package cmake -B build
same "$(underpin exec -- sh -c 'command -v gen')" "$gen"
grep -qF "${gen%/bin/gen}/lib" build/CMakeCache.txt || fail "Kit is not in the same prefix"
expect 0 underpin undo "$first"
expect 127 underpin exec -- gen
expect 0 underpin store --clean
expect 0 underpin exec -- cmake -B build

next_project
repairs python-module-missing python3 -c 'import gen_module'
next_project
repairs missing-package perl -MGen -e 1

# A shell that has taken the variables sees the libraries that come later.
next_project
make_widget_debs
make_widget_project
repairs missing-tool gen-binary
variables=$(underpin env)
repairs missing-header make
expect 0 underpin store --clean
expect 0 sh -c "$variables ./app"

# A failure that quotes the prefix is no fault of the repair.
next_project
stage_script usr/bin/picky 'echo "$0: error: it does not suit me"; exit 1'
make_deb picky
expect 1 underpin fix --yes --json -- picky
json '"\(.runs) \(.repairs | length)"' '2 1'

# A space in the cache's path never reaches a packaged file.
next_project
make_widget_project
XDG_CACHE_HOME="$scratch/my cache" repairs missing-package sh -c 'cc app.c $(pkg-config --cflags --libs widget) && ./a.out'
