#!/usr/bin/env bash
# A clue is checked against the compilers, Pythons and packages of this machine.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

major=$(g++ -dumpversion | cut -d. -f1)
refusal() {
  echo "host_config.h:132:2: error: #error -- unsupported GNU version! gcc versions later than $1 are not supported!" >nvcc.log
  expect 1 underpin explain --json nvcc.log
  first_finding host-compiler-unsupported gcc
}
refusal "$major"
says "which is GCC $major"
refusal 3
never_says 'give nvcc'
expect 1 underpin explain --log-only nvcc.log
never_says 'on this machine'

# A Python in a conda prefix comes first on PATH, and the one behind it has the module.
python3 -m venv --without-pip ~/miniconda3
python3 -m venv --without-pip ~/own
mkdir ~/miniconda3/conda-meta
touch "$(~/own/bin/python3 -c 'import site; print(site.getsitepackages()[0])')/schema.py"
export PATH=~/miniconda3/bin:~/own/bin:$PATH
expect 1 underpin run --json -- python3 -c 'import schema'
first_finding python-module-missing schema
says "which is conda's, and it does not have the module"
says "$HOME/own/bin/python3 has it"

# The other Python is no way out for a package that only conda's has.
kit=$(python3 -c 'import site; print(site.getsitepackages()[0])')/kit
mkdir "$kit"
echo 'import schema' >"$kit/__init__.py"
expect 1 underpin fix --yes -- python3 -c 'import kit'
says "miniconda3/bin/python3 -m pip"
never_says 'from PATH'
left_nothing

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(kit NONE)
find_package(Python3 REQUIRED)
execute_process(COMMAND ${Python3_EXECUTABLE} -c "import schema" RESULT_VARIABLE status)
if(status)
  message(FATAL_ERROR "the build needs schema")
endif()
END
expect 1 underpin run --json -- cmake -B build
first_finding environment-shadowing python
follow_remedy
expect 0 cmake -B build

mkdir -p ~/sdk/lib/cmake/Solver
touch ~/sdk/lib/cmake/Solver/SolverConfig.cmake
echo 'find_package(Solver REQUIRED)' >>CMakeLists.txt
expect 1 underpin run --json -- cmake -B build
first_finding missing-package Solver
follow_remedy
expect 0 cmake -B build
