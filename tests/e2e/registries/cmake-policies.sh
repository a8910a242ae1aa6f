#!/usr/bin/env bash
# A module that a policy of CMake removes is no missing package.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

python3 -m venv ~/venv
~/venv/bin/pip install --quiet 'cmake==3.31.*'
PATH=~/venv/bin:$PATH

# configure STATUS MINIMUM LINE...
configure() {
  rm -rf build
  printf '%s\n' "cmake_minimum_required(VERSION $2)" 'project(kit NONE)' "${@:3}" >CMakeLists.txt
  expect "$1" underpin run --json -- cmake -B build
}
blames() {
  first_finding tool-too-new CMake
  json '[.findings[].remedies[].summary] | length' 1
  says "cmake_policy(SET $1 OLD)"
}

configure 1 3.27 'find_package(CUDA REQUIRED)'
blames CMP0146
configure 1 3.20...3.28 'find_package(CUDA)' 'cuda_add_library(kit kit.cu)'
blames CMP0146
configure 1 3.27 'find_package(CUDA QUIET)' 'cuda_add_library(kit kit.cu)'
says CMP0146
for call in 'find_package(PythonLibs REQUIRED)' 'include(FindPythonInterp)'; do
  configure 1 3.27 "$call"
  blames CMP0148
done
configure 1 3.27 'find_package(PythonInterp)' 'message(FATAL_ERROR "Python was not found")'
blames CMP0148

configure 0 3.27 'cmake_policy(SET CMP0148 OLD)' 'find_package(PythonInterp REQUIRED)'
configure 0 3.27 'find_package(CUDA)'
json '.findings | length' 0

# A warning of the policy, or a module that the project can do without, is not what stopped it.
for minimum in 3.20 3.27; do
  configure 1 $minimum 'find_package(PythonInterp)' 'find_package(Absent REQUIRED)'
  first_finding missing-package Absent
done
