#!/usr/bin/env bash
# Healthy CUDA builds of real frameworks get no error and no warning, and the architectures that `why`
# reads from their large libraries are those that cuobjdump lists. It needs no GPU, and 6 GB of disk.
# Usage: tests/slow/cuda-frameworks.sh build/release/underpin [torch|old_torch|jax|tensorflow...]
# shellcheck source=wheels.sh
source "$(dirname "$0")/wheels.sh"
# shellcheck source=../e2e/machine.sh
source "$repository/tests/e2e/machine.sh"

if ! cuobjdump=$(PATH=$callers_path command -v cuobjdump); then
  conda_prefix tools cuda-cuobjdump
  cuobjdump=$scratch/tools/bin/cuobjdump
fi

# With no option it prints the header of each entry. The names from -lelf lack the suffix f.
listed_by_cuobjdump() {
  { "$cuobjdump" "$1" 2>/dev/null || true; } |
    awk '/^Fatbin/ { kind = $2 }
      /^arch =/ { if (kind == "ptx") sub("sm", "compute"); if (kind == "ptx" || kind == "elf") print $3 }' |
    LC_ALL=C sort -u
}

# is_healthy MODULE
is_healthy() {
  local library listed compared=0
  is_healthy "$1"
  is_clean underpin why --gpu sm_90 --import "$1" --python env/bin/python
  is_clean underpin why --gpu sm_90 env
  while IFS= read -r library; do
    [[ $(readelf --sections --wide "$library") == *.nv_fatbin* ]] || continue
    listed=$(listed_by_cuobjdump "$library")
    underpin why --json "$library" >"$stdout" || true # some load only within their framework
    json '.targets[0].cuda // {} | [.[][]] | sort[]' "$listed"
    ((++compared))
  done < <(find env -type f -name '*.so*' -size +20M)
  ((compared > 0)) || fail 'no library has CUDA code'
  echo "$1: $compared libraries agree with cuobjdump"
}

try_torch() {
  new_venv python3 torch numpy
  is_healthy torch
}

try_old_torch() {
  new_venv python3 torch==2.5.1 'numpy<2'
  is_healthy torch
}

try_jax() {
  new_venv python3 'jax[cuda12]'
  is_healthy jax
}

try_tensorflow() {
  new_venv python3 'tensorflow[and-cuda]'
  is_healthy tensorflow
}

run_chosen try "${@:2}"
