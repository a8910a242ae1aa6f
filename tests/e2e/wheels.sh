# Sourced after lib.sh by tests of Python environments. They make small wheels, for the real pip.
# shellcheck shell=bash source=lib.sh disable=SC2154

# shellcheck source=python.sh
source "$repository/tests/e2e/python.sh"

wheels=$scratch/wheels
wheel_files=$scratch/wheel-files
venv=$scratch/venv
python3 -m venv --without-pip "$venv"
packages=$(echo "$venv"/lib/python3*/site-packages)
mkdir "$wheels" "$wheel_files"
export PATH=$venv/bin:$PATH PIP_NO_INDEX=1 PIP_FIND_LINKS=$wheels PIP_CONFIG_FILE=/dev/null

# The distribution's pip, which is quicker than to install one.
give_pip() { ln -s /usr/lib/python3/dist-packages/pip "$packages"; }

# wheel_file PATH TEXT: adds a file to the next wheel.
wheel_file() {
  mkdir -p "$(dirname "$wheel_files/$1")"
  echo "$2" >"$wheel_files/$1"
}

# make_wheel NAME VERSION [REQUIREMENT...]: publishes what is in $wheel_files.
make_wheel() {
  local stem=${1//-/_}-$2 requirement
  wheel_file "$stem.dist-info/WHEEL" $'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any'
  wheel_file "$stem.dist-info/METADATA" "$(
    printf 'Metadata-Version: 2.1\nName: %s\nVersion: %s\n' "$1" "$2"
    for requirement in "${@:3}"; do echo "Requires-Dist: $requirement"; done
  )"
  wheel_file "$stem.dist-info/RECORD" "$(cd "$wheel_files" && find . -type f -printf '%P,,%s\n')"
  (cd "$wheel_files" && zip -qr "$wheels/$stem-py3-none-any.whl" .)
  rm -r "${wheel_files:?}"/*
}

# install_wheel NAME VERSION [FOLDER]: as `pip install --no-deps` would leave it.
install_wheel() {
  local stem=${1//-/_}-$2 folder=${3:-$packages}
  rm -rf "${folder:?}/${1//-/_}"-*.dist-info
  python -m zipfile --extract "$wheels/$stem-py3-none-any.whl" "$folder"
  echo pip >"$folder/$stem.dist-info/INSTALLER"
}

# torch_wheel VERSION CUDA [C_SOURCE]: its library has a function that is named after the release.
torch_wheel() {
  make_library "$wheel_files/torch/lib/libtorch_cpu.so" "int f(void) __asm__(\"_ZN2at3v${1//./}Ev\"); int f(void) { return 1; }"
  make_library "$wheel_files/torch/lib/libtorch_cuda.so" "${3:-int no_kernels;}"
  # shellcheck disable=SC2016 # the loader expands it
  make_extension "$wheel_files/torch/_C.so" '' 1 "$wheel_files/torch/lib/libtorch_cpu.so" -Wl,-rpath,'$ORIGIN/lib'
  cp "$wheel_files/torch/lib/libtorch_cpu.so" "$scratch/torch-$1.so"
  wheel_file torch/__init__.py 'from . import _C'
  wheel_file torch/version.py "cuda = $2"
  make_wheel torch "$1"
}

environment_files() { find "$venv" -type f -printf '%p %s\n' | sort | sha256sum; }
