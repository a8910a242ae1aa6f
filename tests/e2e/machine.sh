# Sourced by the tests of `doctor` and `verify`: a machine in which faults can be planted.
# Its /sys, /proc and /dev have only what is planted; /etc, /usr and /var are the real ones with the
# planted files on top. The mounts are private to one command.
# shellcheck shell=bash disable=SC2154 # lib.sh sets the variables

planted=$scratch/planted
driver_folder=$scratch/driver
unset "${!HSA_@}" PYENV_ROOT CC CXX CUDACXX CUDAHOSTCXX

# plant PATH [LINE...]
plant() {
  mkdir -p "$(dirname "$planted$1")"
  printf '%s\n' "${@:2}" >"$planted$1"
}

unplant() { (cd "$planted" && rm -r "${@#/}"); }

# Begins again with a machine that has no GPU.
new_machine() {
  rm -rf "$planted"
  mkdir -p "$planted"/{dev/shm,etc,proc,sys,usr,var} "$scratch"/real/{dev,proc}
  ln -s "$scratch"/real/dev/{null,zero,urandom,fd} "$planted/dev"
  ln -s "$scratch/real/proc/self" "$planted/proc"
  plant /proc/meminfo "MemTotal: $(($(nproc) * 4000000)) kB"
  plant /proc/sys/kernel/osrelease 5.15.0-test
  unset LD_LIBRARY_PATH
}

# on_machine COMMAND...: runs it there as a user with no privileges. $as_root runs first, as root.
on_machine() {
  ASAN_OPTIONS=detect_leaks=0 unshare --map-root-user --mount bash -ec '
    mount --rbind /dev "$0/real/dev"
    mount --rbind /proc "$0/real/proc"
    for top in etc usr var; do
      mount -t overlay -o "lowerdir=$0/planted/$top:/$top" overlay "/$top"
    done
    for top in sys dev proc; do mount --bind "$0/planted/$top" "/$top"; done
    eval "$1"
    exec unshare --map-user=1000 --map-group=1000 "${@:2}"' "$scratch" "${as_root:-}" "$@"
}

need_machine() {
  new_machine
  on_machine true || skip "user namespaces with overlays are not allowed"
}

# From here on, underpin and what it runs see an empty /usr/local, where CUDA and NCCL may be.
hide_usr_local() {
  unshare --map-root-user --mount true || skip "user namespaces are not allowed"
  mv "$scratch/bin/underpin" "$scratch/underpin"
  cat >"$scratch/bin/underpin" <<END
#!/bin/sh
exec unshare --map-root-user --mount sh -c 'mount -t tmpfs none /usr/local && exec "\$@"' sh '$scratch/underpin' "\$@"
END
  chmod +x "$scratch/bin/underpin"
}

plant_card() {
  plant /sys/bus/pci/devices/0000:01:00.0/vendor 0x10de
  plant /sys/bus/pci/devices/0000:01:00.0/class 0x030200
}

# plant_module VERSION
plant_module() {
  plant /proc/driver/nvidia/version "NVRM version: NVIDIA UNIX x86_64 Kernel Module  $1  Mon Jan 1"
  plant /sys/module/nvidia_uvm/refcnt 0
  plant /dev/nvidiactl
  plant /dev/nvidia0
  plant /dev/nvidia-uvm
}

# plant_amd_gpu NODE GFX_TARGET_VERSION: node 0 is the CPU.
plant_amd_gpu() {
  local nodes=/sys/class/kfd/kfd/topology/nodes
  plant "/sys/bus/pci/devices/0000:0$1:00.0/vendor" 0x1002
  plant "/sys/bus/pci/devices/0000:0$1:00.0/class" 0x030000
  plant $nodes/0/properties 'cpu_cores_count 16' 'simd_count 0' 'gfx_target_version 0'
  plant "$nodes/$1/properties" 'cpu_cores_count 0' 'simd_count 96' "gfx_target_version $2" \
    "drm_render_minor $((128 + $1))"
  plant "/dev/dri/renderD$((128 + $1))"
  [[ -e $planted/dev/kfd ]] || plant /dev/kfd
}

# use_fake_driver VERSION: puts fake_gpu.c on the library path as libcuda.so.1.
use_fake_driver() {
  mkdir -p "$driver_folder"
  [[ -f $scratch/fake_gpu.so ]] ||
    gcc -shared -fPIC -o "$scratch/fake_gpu.so" "$repository/tests/e2e/fake_gpu.c"
  cp "$scratch/fake_gpu.so" "$driver_folder/libcuda.so.$1"
  ln -sf "libcuda.so.$1" "$driver_folder/libcuda.so.1"
  export LD_LIBRARY_PATH=$driver_folder
}

new_gpu_machine() {
  new_machine
  plant_card
  plant_module 580.65.06
  use_fake_driver 580.65.06
}

# make_script FILE BODY
make_script() {
  mkdir -p "$(dirname "$1")"
  printf '#!/bin/sh\n%s\n' "$2" >"$1"
  chmod +x "$1"
}

# For tests that are not about compilers, where each new environment would cost a real compile.
skip_compile_probes() {
  make_script "$scratch/bin/c++" true
  make_script "$scratch/bin/nvcc" 'echo "Cuda compilation tools, release 13.0, V13.0.88"'
}

# finds SEVERITY CODE TEXT: there is such a finding, with that text in its summary. It becomes the
# only one that `says`, `json` and `follow_remedy` see.
finds() {
  jq --arg head "$1 $2" --arg text "$3" \
    '.findings |= map(select("\(.severity) \(.code)" == $head and (.summary | contains($text))))' \
    "$stdout" >"$scratch/found"
  [[ $(jq '.findings | length' "$scratch/found") == 1 ]] || fail "not one $1[$2] that says: $3"
  cp "$scratch/found" "$stdout"
}

never_finds() { json "any(.findings[]; .code == \"$1\")" false; }

# conda_prefix NAME SPEC...: installs them from conda-forge into $scratch/NAME.
conda_prefix() {
  need_program micromamba
  HOME=$scratch/conda-home micromamba create --quiet --yes --root-prefix "$scratch/conda-home" \
    --prefix "$scratch/$1" --override-channels --channel conda-forge "${@:2}"
}
