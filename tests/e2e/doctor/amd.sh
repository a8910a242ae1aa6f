#!/usr/bin/env bash
# What keeps ROCm from an AMD GPU is named, and one that only drives a screen is left alone.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

skip_compile_probes
need_machine
[[ -z $(compgen -G '/opt/rocm*') ]] || skip 'ROCm is installed'
doctor() { expect "$1" on_machine underpin doctor --json; }
install_rocm() { make_script "$scratch/bin/rocminfo" 'exit 1'; }

plant_amd_gpu 1 100306
chmod 000 "$planted/dev/kfd"
doctor 0
json '.machine.rocm | "\(.gpus[].architecture) \(.kfd.may_open)"' 'gfx1036 false'
never_finds permission-denied

plant_amd_gpu 2 90010
doctor 0
finds warning permission-denied 'no permission to open /dev/kfd'

install_rocm
on_machine underpin snapshot -o closed.json
# advises NODE_FIELDS TEXT: only root can give a file another group, so a snapshot stands in.
advises() {
  jq ".machine.gpu.amd.kfd += {mode: 432, group_id: 109, group: \"render\", holds_group: false} + $1" \
    closed.json >changed.json
  expect 1 underpin doctor --snapshot changed.json
  says "$2"
}
advises '{}' "sudo usermod -aG render \"\$USER\""
advises '{is_listed_in_group: true}' 'you joined the group render after'
advises '{group: ""}' '--group-add 109'
advises '{holds_group: true}' 'a cgroup must be blocking it'

chmod 660 "$planted/dev/kfd"
unplant /dev/dri/renderD129
expect 0 on_machine underpin doctor
says 'AMD gfx1036; AMD gfx90a'
says '/dev/kfd can be opened'

HSA_OVERRIDE_GFX_VERSION=11.0.0 doctor 0
finds warning ineffective-setting 'treat a gfx1036 as a gfx1100'
HSA_OVERRIDE_GFX_VERSION=gfx1030 doctor 0
finds warning ineffective-setting 'gfx1030 is not a valid version'

unplant /dev/dri
doctor 1
finds error gpu-not-visible '/dev/dri has no device file for an AMD GPU'

unplant /dev/kfd
doctor 1
finds error gpu-not-visible '/dev/kfd is missing'

unplant /sys/class/kfd
plant /sys/bus/pci/devices/0000:02:00.0/class 0x120000
doctor 1
finds error driver-missing 'does not have the driver that ROCm needs'

# verify holds the same against a framework that is built for ROCm.
mkdir -p site/torch
cat >site/torch/__init__.py <<'END'
__version__ = "2.5.1"
class version: cuda, hip = None, "6.2"
def zeros(*sizes, device): raise RuntimeError("No HIP GPUs are available")
END
PYTHONPATH=$PWD/site expect 1 on_machine underpin verify torch --device gpu --json
first_finding driver-missing amdgpu
