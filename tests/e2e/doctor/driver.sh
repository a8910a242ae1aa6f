#!/usr/bin/env bash
# Each fault of the NVIDIA driver is named, and a driver that works has none.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

skip_compile_probes
need_machine
doctor() { expect "$1" on_machine underpin doctor --json; }
modules=/usr/lib/modules/5.15.0-test
plant_module_file() {
  plant $modules/modules.dep 'updates/dkms/nvidia.ko: kernel/drm.ko'
  plant $modules/updates/dkms/nvidia.ko "$@"
}
unloaded() {
  new_machine
  plant_card
  use_fake_driver 580.65.06
  export FAKE_FAULT=cuInit:100
}

new_gpu_machine
FAKE_GPUS=2 expect 0 on_machine underpin doctor
says '2 x Fake GPU (sm_86, 8.0 GB)'
says 'module 580.65.06, library 580.65.06, for CUDA up to 13.0'
never_says 'warning[driver'

FAKE_FAULT=cuInit:100 CUDA_VISIBLE_DEVICES='' doctor 0
finds warning gpu-not-visible 'CUDA_VISIBLE_DEVICES hides every GPU'

FAKE_FAULT=cuInit:hang expect 1 on_machine underpin doctor --json --timeout 2
finds error undetermined 'the driver hangs in cuInit'

chmod 000 "$planted/dev/nvidia0"
FAKE_FAULT=cuInit:100 doctor 1
finds error permission-denied 'no permission to open /dev/nvidia*'

new_gpu_machine
plant_module 575.51.03
FAKE_FAULT=cuInit:803 doctor 1
finds error driver-library-mismatch 'different versions'
says 'the module is 575.51.03 and the library is 580.65.06'

new_gpu_machine
plant /usr/bin/nvidia-uninstall
plant /var/lib/dpkg/info/nvidia-driver-580.md5sums
doctor 0
finds warning driver-library-mismatch 'both from packages and from'
says nvidia-driver-580

new_machine
plant_card
plant /sys/module/nouveau/refcnt 1
doctor 0
finds warning driver-missing 'the nouveau driver is using the card'
plant_module_file
doctor 1
finds error driver-missing 'the nouveau driver is using the card'
says 'blacklist nouveau'

unloaded
plant /var/lib/dkms/nvidia/580.65.06/build/make.log
doctor 1
finds error driver-missing 'DKMS has not built nvidia/580.65.06 for the running kernel, 5.15.0-test'
says make.log
says linux-headers-5.15.0-test

unloaded
plant_module_file
mkdir -p "$planted/sys/firmware/efi/efivars"
printf '\6\0\0\0\1' >"$planted/sys/firmware/efi/efivars/SecureBoot-8be4df61"
doctor 1
finds error driver-missing 'Secure Boot rejects the nvidia module'
plant_module_file '~Module signature appended~'
doctor 1
finds error driver-missing 'Secure Boot may be rejecting'
printf '\6\0\0\0\0' >"$planted/sys/firmware/efi/efivars/SecureBoot-8be4df61"
doctor 1
finds error driver-missing 'kernel module is not loaded'
plant /etc/modprobe.d/off.conf '# saves power' 'blacklist nvidia'
doctor 1
finds error driver-missing '/etc/modprobe.d/off.conf:2 blocks'

unloaded
plant /proc/acpi/bbswitch '0000:01:00.0 OFF'
doctor 0
finds warning gpu-not-visible 'switched off'

# The login loop after the .run installer.
unloaded
plant /usr/bin/nvidia-uninstall
plant /etc/X11/default-display-manager /usr/sbin/lightdm
plant /etc/X11/xorg.conf 'Section "Device"' '  Driver "nvidia"' EndSection
doctor 1
finds error driver-missing 'no module for the running kernel'
says Ctrl+Alt+F3
says 'sudo nvidia-uninstall'
says 'sudo mv /etc/X11/xorg.conf'

# On a laptop it loops although CUDA works.
unset FAKE_FAULT
plant_module 580.65.06
plant /sys/bus/pci/devices/0000:00:02.0/vendor 0x8086
plant /sys/bus/pci/devices/0000:00:02.0/class 0x030000
doctor 0
finds warning environment-shadowing 'the login fails'
says Ctrl+Alt+F3
