#!/usr/bin/env bash
# A command that only reads runs no code of the project, however that could be reached.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"
# shellcheck source=../sources.sh
source "$repository/tests/e2e/sources.sh"

without_packages
serve_site
skip_compile_probes
ran=$scratch/ran
clone=~/clone
mkdir -p "$clone"/{bin,build} ~/other/bin
cd "$clone"
touch CMakeLists.txt ~/other/Makefile
for name in mpicc mpiexec cmake g++ python3 nvidia-smi micromamba apt-get apt-config curl git; do
  printf '#!/bin/sh\necho "$0" >>%s\necho cmake version 9.9.9\n' "$ran" >"bin/$name"
done
chmod +x bin/*
cp bin/cmake ~/other/bin
python3 -m venv --without-pip venv
code="open('$ran', 'a').write('Python code')"
echo "$code" | tee sitecustomize.py sysconfig.py >numpy.py
echo "import os; $code" >"$(echo venv/lib/python3*/site-packages)/hook.pth"
mkdir -p ~/.pyenv/{shims,versions}
cp bin/python3 ~/.pyenv/shims
echo "Python3_EXECUTABLE:FILEPATH=$clone/bin/python3" >build/CMakeCache.txt

echo 'a.c:1:10: fatal error: mpi.h: No such file or directory' >mpi.log
echo 'CMake 3.99 or higher is required.  You are running version 3.10.2' >cmake.log
traceback="Traceback (most recent call last):
  File \"$clone/venv/lib/python3.11/site-packages/a.py\", line 1, in <module>"
printf '%s\n' "$traceback" 'ImportError: libgone.so.1: cannot open shared object file: No such file or directory' >import.log
printf '%s\n' "$traceback" "ModuleNotFoundError: No module named 'gone'" >module.log

# reads STATUS COMMAND...
reads() {
  expect "$1" underpin "${@:2}"
  [[ ! -e $ran ]] || fail "underpin ${*:2} ran $(cat "$ran")"
}
explains() { for log; do reads 1 explain "$clone/$log.log"; done; }

explains mpi cmake import module
(cd build && explains cmake)
(cd ~ && explains mpi)
PATH=bin:$PATH explains mpi import
PATH=venv/bin:$PATH explains import
PYTHONPATH=. explains import
PYTHONPATH=$clone explains import
echo "$clone" >.python-version
PATH=~/.pyenv/shims:$PATH reads 1 explain import.log
PATH=bin:$PATH reads 1 provides libgone.so.1

# A library in the project is not loaded into a tool.
make_library lib/libz.so.1 "#include <stdio.h>
__attribute__((constructor)) static void mark(void) { fopen(\"$ran\", \"a\"); }"
LD_LIBRARY_PATH=lib reads 1 explain cmake.log

# The project's modules are found, and not imported.
PYTHONPATH=$clone reads 0 snapshot -o "$scratch/here.json"
grep -qF '"name":"numpy"' "$scratch/here.json" || fail "the project's numpy.py was not found"
PYTHONPATH=$clone reads 0 diff "$scratch/here.json"

# git reads no settings of the project, even when it is started there.
git init --quiet .
git config "url.$address/redirected.insteadOf" "$address/a.git"
echo "FetchContent_Declare(a GIT_REPOSITORY $address/a.git GIT_TAG v1.0)" >CMakeLists.txt
PATH=bin:$PATH TMPDIR=$clone/build reads 1 audit --online
grep -qF 'GET /a.git' "$scratch/server.log" || fail "git did not ask for the pinned address"

# What the user has put on PATH or named is still asked.
PATH=$clone/venv/bin:$PATH reads 1 why --import gone
says "$clone/venv"
reads 1 why --python venv/bin/python --import gone
says "$clone/venv"
PATH=$clone/bin:$PATH expect 1 underpin explain cmake.log
says "$clone/bin/cmake (9.9.9)"
