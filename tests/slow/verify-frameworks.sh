#!/usr/bin/env bash
# Real PyTorch and ONNX Runtime compute, and a wrong number or device is caught.
# shellcheck source=../e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=../e2e/machine.sh
source "$repository/tests/e2e/machine.sh"

conda_prefix env python=3.12 'pytorch=*=cpu_generic*' 'onnxruntime=*=*cpu'
PATH=$scratch/env/bin:$PATH

expect 0 underpin verify --json --device cpu
json '[.checks[] | select(.result == "passed" and .name != "cuda") | .name] | join(" ")' 'torch onnxruntime'

touch torch.py
expect 0 underpin verify --json torch --device cpu
finds warning source-tree-shadows-package 'imports torch.py'
rm torch.py

# sabotage CODE: runs after each import of torch.
sabotage() {
  mkdir -p patch
  printf 'import torch\n%s\n' "$1" >patch/sitecustomize.py
  PYTHONPATH=$PWD/patch expect 1 underpin verify --json torch --device cpu
}
sabotage 'torch.Tensor.__invert__ = lambda self: self'
first_finding source-bug cast
says 'gives 2 2 2 2 2 2, not 1 1 1 1 1 1'
sabotage 'def to(*_): raise RuntimeError("SyncDeviceToHost failed.")
torch.Tensor.to = to'
first_finding source-bug cast

use_fake_driver 580.65.06
expect 1 underpin verify --json torch onnxruntime
json '[.findings[].code] | join(" ")' 'cpu-only-build cpu-only-build'
