#!/usr/bin/env bash
# The built-in profiles, by name and by checkout, and submodules as git leaves them.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

skip_compile_probes
for name in ell mindspore@1.3 mindspore@2.0 mindspore paddle@2.2 paddle cuda-convnet cuda-convnet2 \
  pytorch onnxruntime llama.cpp horovod; do
  underpin doctor --json --for $name >"$stdout" || (($? == 1))
  json .project.name "${name%@*}"
  json 'all(.findings[] | select(.severity == "error"); .code != "undetermined" and .remedies != [])' true
done

expect 1 bash -c 'ulimit -Sn 1024 && underpin doctor --json --for PaddlePaddle@2.2.2'
finds error open-files-limit 'needs 8192 open files, but the limit is 1024'
make_library mpich/libmpi.so.12 'int MPI_Init, MPIR_Err_create_code, MPII_Version_string, MPIR_Dup_fn;'
LD_LIBRARY_PATH=$PWD/mpich expect 1 underpin doctor --json --for cntk
finds error missing-library 'the libmpi.so.12 of Open MPI for CNTK, but this is MPICH'

expect 2 underpin doctor --for paddle@1
says 'paddle@2.2'
expect 2 underpin doctor --for padle
says 'neither a folder nor a known project'

need_program git
git() { command git -c user.name=t -c user.email=t@example.org -c protocol.file.allow=always "$@"; }
for name in inner middle top; do
  git init -q $name
  touch $name/README
  git -C $name add .
  git -C $name commit -qm first
done
git -C middle submodule -q add ../inner deep
git -C middle commit -qm second
git -C top submodule -q add ../middle 'third party/middle'
mkdir -p top/mindspore/ccsrc
touch top/build.sh top/mindspore/ccsrc/a.cc
echo 1.3.0 >top/version.txt
git -C top add .
git -C top commit -qm second
git clone -q top clone

expect 1 underpin doctor --json --for clone
json '.project | "\(.name) \(.version)"' 'mindspore 1.3'
finds error missing-source 'third party/middle'
git -C clone submodule -q update --init
expect 1 underpin doctor --json --for clone
finds error missing-source 'third party/middle/deep'
follow_remedy 2>/dev/null
underpin doctor --json --for clone >"$stdout" || true
never_finds missing-source

expect 0 underpin doctor --json --for inner
finds note undetermined 'no profile fits'

for pair in 'paddle@v2.2=paddle 2.2' 'MindSpore 1.3=mindspore 1.3' 'mindspore-r2.0=mindspore 2.0' \
  'paddle==2.2.2=paddle 2.2' 'ONNX Runtime=onnxruntime null' 'cuda-convnet2=cuda-convnet2 null'; do
  underpin doctor --json --for "${pair%=*}" >"$stdout" || true
  json '.project | "\(.name) \(.version)"' "${pair##*=}"
done
