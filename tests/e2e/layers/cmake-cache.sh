#!/usr/bin/env bash
# Neither a kill nor a damaged journal costs a CMake cache its entries, or its mode.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

python3 -m venv --without-pip ~/miniconda3
python3 -m venv --without-pip ~/own
mkdir ~/miniconda3/conda-meta
touch "$(~/own/bin/python3 -c 'import site; print(site.getsitepackages()[0])')/schema.py"
export PATH=~/miniconda3/bin:~/own/bin:$PATH
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(kit NONE)
find_package(Python3 REQUIRED)
add_custom_target(generate ALL ${Python3_EXECUTABLE} -c "import schema" VERBATIM)
END
umask 022
build='cmake -B build && cmake --build build'
cmake -B build -DPython3_EXECUTABLE="$HOME/miniconda3/bin/python3" >/dev/null
has_option() { grep -q '^Python3_EXECUTABLE.*miniconda3' build/CMakeCache.txt; }

for next in 'undo --all' env 'exec -- true'; do
  for before_kill in true "$build"; do
    rm -f tried
    expect 137 underpin fix --yes -- sh -c "[ -e tried ] && $before_kill && kill -9 \$PPID && exit; touch tried; $build"
    ! has_option || fail "the fix was killed before it changed the cache"
    read -ra words <<<"$next"
    expect 0 underpin "${words[@]}"
    has_option || fail "the option is lost after $next"
  done
done
same "$(find ~/.local/state/underpin/{trials,journal} -type f)" ''
chmod 600 build/CMakeCache.txt

# A fix that still runs is left alone.
expect 0 underpin fix --yes -- sh -c "underpin env && $build"
same "$(stat -c %a build/CMakeCache.txt ~/.local/state/underpin/journal/v1 | xargs)" '600 700'

for journal in ~/.local/state/underpin/journal/v1/*; do
  printf 'garbage\nCMAKE_BUILD_TYPE:STRING=garbage\nPython3_CUT:PATH=/garbage' >>"$journal"
done
expect 0 underpin undo
says 'is damaged'
! grep -q garbage build/CMakeCache.txt || fail "the damage is in the cache"
has_option || fail "the sound entries of the journal are lost"
same "$(stat -c %a build/CMakeCache.txt)" 600
