#!/usr/bin/env bash
# What is wrong with an environment is blamed on it, and mended in it.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../python.sh
source "$repository/tests/e2e/python.sh"

export PYTHONDONTWRITEBYTECODE=1
python3 -m venv --without-pip --system-site-packages "$scratch/env"
site=$(echo "$scratch"/env/lib/python3*/site-packages)
PATH=$scratch/env/bin:$PATH

# release FOLDER PACKAGE VERSION CODE
release() {
  mkdir -p "$1/$2" "$1/$2-$3.dist-info"
  echo "$4" >"$1/$2/__init__.py"
}
cxx_library() { g++ -shared -fPIC -xc++ - -xnone -Wl,-soname,"$(basename "$1")" -o "$1" "${@:3}" <<<"$2"; }

# An extension of another release of the framework, which its package opens in silence.
release "$site" torch 2.5 'import ctypes, os; ctypes.CDLL(os.path.dirname(__file__) + "/libc10.so")'
cxx_library "$site/torch/libc10.so" 'namespace c10 { void check(int, bool) {} }'
release "$site" vision 0.20 ''
release "$scratch/old" vision 0.18 'import torch; raise RuntimeError("operator torchvision::nms does not exist")'
cxx_library "$scratch/old/vision/_C.so" 'namespace c10 { void check(int); } void f() { c10::check(1); }' \
  -Wl,--no-as-needed,-rpath,"$site/torch" "$site/torch/libc10.so"
PYTHONPATH=$scratch/old repairs framework-version-mismatch python -c 'import vision'
says 'vision 0.18 was not built for torch 2.5'
says "hides vision 0.20 in $site"

# A symbol that another installation of the framework has is not taken from there.
next_project
mkdir other
cxx_library other/libc10.so 'namespace c10 { void gone() {} }'
make_extension op.so 'int _ZN3c104goneEv(void);' '_ZN3c104goneEv()' other/libc10.so
expect 1 underpin run --json -- python -c 'import torch, op'
first_finding framework-version-mismatch torch

make_extension op.so '' 1
mv op.so ops.so
expect 1 underpin run --json -- python -c 'import ops'
first_finding undefined-symbol PyInit_ops
says 'it has PyInit_op'
expect 1 underpin why --import ops

mkdir "$site/torch/utils"
echo 'raise OSError("CUDA_HOME environment variable is not set. Please set it to your CUDA install root.")' \
  >"$site/torch/utils/cpp_extension.py"
printf 'cuda: str = None\nhip = None\n' >"$site/torch/version.py"
expect 1 underpin run --json -- python -c 'import torch.utils.cpp_extension'
first_finding cpu-only-build torch
printf 'cuda = "12.4"\nhip = None\n' >"$site/torch/version.py"
expect 1 underpin run --json -- python -c 'import torch.utils.cpp_extension'
json '.findings[0].code' missing-package

make_library libvast.so 'char vast[1500000000];'
if (ulimit -Sv 900000 && underpin --version &>/dev/null); then # not under a sanitizer
  (ulimit -Sv 900000 && repairs out-of-memory python -c 'import ctypes; ctypes.CDLL("./libvast.so")')
fi

# A conda environment's records name what it lacks.
next_project
mkdir -p conda/conda-meta
make_library libsleet.so.3 ''
make_program conda/bin/app 'int main() {}' ./libsleet.so.3
rm libsleet.so.3
echo '{"name": "app", "files": ["bin/app"], "depends": ["libgcc", "sleet >=3.8,<4"]}' >conda/conda-meta/app-1-0.json
expect 127 underpin run -- conda/bin/app
says "install -c conda-forge 'sleet>=3.8,<4' --force-reinstall --prefix $PWD/conda"
never_says apt-get

CC=$(uname -m)-conda-linux-gnu-cc repairs missing-tool sh -c '${CC:-cc} --version'
says 'it is set in CC'

printf '#!%s\n' "$scratch/env/bin/python" >"$scratch/env/bin/launch"
chmod +x "$scratch/env/bin/launch"
mv "$scratch/env" "$scratch/moved"
expect 127 underpin run -- "$scratch/moved/bin/launch"
says "was created at $scratch/env"
