#!/usr/bin/env bash
# Slips in search paths are found, with the start-up file and line.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

skip_compile_probes
mkdir -p kit/lib kit/stubs
touch kit/lib/libkit.so kit/stubs/libcuda.so

# after LINE: the doctor of a shell whose .bashrc has that as its second line.
after() {
  printf '# mine\n%s\n' "$1" >~/.bashrc
  expect 0 bash -c '. ~/.bashrc && underpin doctor --json'
}
slip() {
  after "$1"
  finds "${3:-warning}" ineffective-setting "$2"
  says "$HOME/.bashrc:2"
}

slip "export LD_LIBRARY=$PWD/kit/lib" 'LD_LIBRARY is set, but the variable that tools read is LD_LIBRARY_PATH'
(follow_remedy && same "$LD_LIBRARY_PATH" "$PWD/kit/lib")
slip "LD_LIBRAY_PATH=$PWD/kit/lib" 'tools read is LD_LIBRARY_PATH'
slip 'export CUDA_VISIBLE_DEVICE=1' 'tools read is CUDA_VISIBLE_DEVICES'
slip "export LIBRARY_PATH=$PWD/kit/lib:LIBRARY_PATH" 'word LIBRARY_PATH without its $'
slip "export LD_LIBRARY_PATH=$PWD/kit/lib:\$LD_LIBRARY_PATH" 'has an empty entry'
slip "export LD_LIBRARY_PATH=$PWD/kit/stubs" 'only for linking'
slip "export LD_LIBRARY_PATH='$PWD/kit/lib;$PWD/kit/stubs'" 'only for linking'
says "\"export LD_LIBRARY_PATH=$PWD/kit/lib\""
slip "export LD_LIBRARY_PATH=$PWD/kit/lib/libkit.so" 'a file, not a folder'
slip "export LD_LIBRARY_PATH=$PWD/kit/lib"$'\r' 'carriage return'
slip 'export CPATH="~/include"' 'did not expand'
slip 'export PATH=$PATH:$HOME/gone/bin' 'gone/bin, which does not exist' note
slip 'export CUDA_HOME=/opt/cuda-0.1' 'does not exist'
slip "export CUDA_HOME=$scratch/bin" 'not the top of the toolkit'
slip 'export CUDACXX=/opt/cuda-0.1/bin/nvcc' 'which is not installed'
slip "export LD_PRELOAD=$PWD/kit/lib/libgone.so" 'libgone.so, which does not exist'
slip "CPLUS_INCLUDE_PATH=$PWD/kit" 'never exported'
expect 1 env CC='gcc-0 -m64' underpin doctor --json
finds error ineffective-setting 'CC is set to gcc-0'
expect 1 env "PYTHONHOME=$PWD/kit" underpin doctor --json
finds error ineffective-setting 'Python cannot start'
mkdir -p other/lib/python3.5
expect 1 env "PYTHONHOME=$PWD/other" python3 -c ''
expect 1 env "PYTHONHOME=$PWD/other" underpin doctor --json
finds error ineffective-setting 'Python cannot start'

# The shell that was opened before the line was written has no such variable yet.
echo 'export LIBRARY_PATH=/usr/lib:LIBRARY_PATH' >~/.bashrc
expect 0 underpin doctor --json
finds warning ineffective-setting 'without its $'

for sound in "export LD_LIBRARY_PATH=$PWD/kit/lib\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}" \
  "export LIBRARY_PATH=$PWD/kit/stubs" "# export LD_LIBRARY=$PWD/kit/lib" \
  "export OLD_LD_LIBRARY_PATH=$PWD/kit/lib DYLD_LIBRARY_PATH=$PWD/kit/lib" \
  "export CUDA_ROOT=$PWD/kit CMAKE_MODULE_PATH=$PWD/kit CONDA_HOME=$PWD/kit PYTHON_HOME=$PWD/kit" \
  "export __MODULES_SHARE_PATH=$PWD/kit LD_LIBRARY_PATH_modshare=$PWD/kit/lib:1 ROCM_HOME=$PWD/kit" \
  "export AWS_CONFIG_PATH=$PWD/kit TF_INCLUDE_PATH=$PWD/kit MKL_LIBRARY_PATH=$PWD/kit" \
  "export CC='env gcc' PYTHONHOME=/usr LD_LIBRARY_PATH='$PWD/kit/lib;$PWD/kit'" \
  "CPATH=$PWD/kit true" "CPATH=$PWD/kit"$'\nif false; then export CPATH; fi' \
  'export PATH=$PATH:$HOME/.local/bin' "export LD_LIBRARY_PATH='\$ORIGIN/../lib'"; do
  after "$sound"
  never_finds ineffective-setting
done
