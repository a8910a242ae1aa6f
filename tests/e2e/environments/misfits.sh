#!/usr/bin/env bash
# A package that was built for another torch is named, and replaced in a layer. torch stays.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"
# shellcheck source=../wheels.sh
source "$repository/tests/e2e/wheels.sh"
skip_compile_probes

# vision_wheel VERSION TORCH
vision_wheel() {
  make_library "$wheel_files/torchvision/_C.so" \
    "int f(void) __asm__(\"_ZN2at3v${2//./}Ev\"); int g(void) { return f(); }" "$scratch/torch-$2.so"
  wheel_file torchvision/__init__.py "import ctypes, os, torch
try:
    ctypes.CDLL(os.path.dirname(__file__) + '/_C.so')
except OSError:
    raise RuntimeError('operator torchvision::nms does not exist') from None
version = '$1'"
  make_wheel torchvision "$1" "torch==$2"
}
for release in 2.4:0.19 2.5:0.20 2.6:0.21; do
  torch_wheel "${release%:*}" None
  vision_wheel "${release#*:}" "${release%:*}"
done
install_wheel torch 2.5
install_wheel torchvision 0.20
expect 0 underpin why --json --import torchvision
json '.findings | length' 0
expect 0 underpin doctor --json
json '.environment | "\(.kind) \(.frameworks[0] | .name + .version + .variant)"' 'venv torch2.5CPU'

install_wheel torchvision 0.19
give_pip
expect 1 underpin why --json --import torchvision
first_finding framework-version-mismatch torch
json '.targets[0].loads' false
expect 0 underpin why --import torch
PATH=${PATH#*:} expect 1 underpin doctor --json --python "$venv/bin/python"
finds error framework-version-mismatch 'torchvision 0.19 was built for torch 2.4, but torch 2.5 (CPU)'
says "python -m pip install 'torchvision!=0.19' torch==2.5"
expect 2 underpin doctor --python /no/such/python

before=$(environment_files)
PYTHONDONTWRITEBYTECODE=1 repairs framework-version-mismatch python -c 'import torchvision'
same "$(environment_files)" "$before"
same "$(underpin exec -- python -c 'import torchvision as v; print(v.version)')" 0.20
expect 0 underpin exec -- underpin doctor
# No other Python sees the layer.
expect 1 underpin exec -- /usr/bin/python3 -c 'import torchvision'
says "No module named 'torchvision'"

# The record brings back the same wheel, and no other.
chmod -R u+w ~/.cache && rm -r ~/.cache/underpin/store
cp "$wheels"/torchvision-0.20-*.whl kept.whl
echo >>"$wheels/torchvision-0.20-py3-none-any.whl"
expect 1 underpin fix --replay --yes
says 'HASHES'
mv kept.whl "$wheels/torchvision-0.20-py3-none-any.whl"
expect 0 underpin fix --replay --yes
expect 0 underpin exec -- python -c 'import torchvision'
expect 0 underpin undo
expect 1 underpin exec -- python -c 'import torchvision'

# What came from a folder or a URL is never taken from an index by its name.
echo '{"url": "file:///src"}' >"$packages/torchvision-0.19.dist-info/direct_url.json"
expect 1 underpin fix --yes -- python -c 'import torchvision'
says 'build torchvision again against torch 2.5'
never_says 'asking pip'

# A copy in front of the environment's own needs no download.
install_wheel torchvision 0.20
install_wheel torchvision 0.21 "$PWD/stray"
PYTHONPATH=$PWD/stray repairs framework-version-mismatch python -c 'import torchvision'
json '.repairs[0].summary' "remove $PWD/stray from PYTHONPATH"
