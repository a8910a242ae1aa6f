#!/usr/bin/env bash
# A wheel is judged as if it were installed beside the packages that its Python has.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"
# shellcheck source=../python.sh
source "$repository/tests/e2e/python.sh"

python3 -m venv --without-pip ~/venv
site=$(echo ~/venv/lib/python3*/site-packages)
tag=$(python3 -c 'import sys; print("cp3%d" % sys.version_info.minor)')
wheel=kit-2.0-$tag-$tag-linux_$(uname -m).whl
judge() {
  rm -f "$wheel"
  (cd tree && zip -qr "../$wheel" .)
  expect "$1" underpin why --json --python ~/venv/bin/python "$wheel"
  same "$(ls -A "$TMPDIR")" ''
}

make_library tree/kit.libs/libdep.so ''
make_extension tree/kit/_core.so '' 1 tree/kit.libs/libdep.so -Wl,-rpath,\$ORIGIN/../kit.libs
judge 0
json '.targets[0] | "\(.kind) \(.files | length)"' 'wheel 2'

# What an installed release has, and this one lacks, goes when pip replaces it.
mkdir "$site"/{kit.libs,kit-1.0.dist-info}
mv tree/kit.libs/libdep.so "$site/kit.libs"
echo kit.libs/libdep.so,, >"$site/kit-1.0.dist-info/RECORD"
judge 1
first_finding missing-library libdep.so
never_says 'export LD_LIBRARY_PATH='"$PWD"

# Another wheel may have it, even in a folder that the two share.
rm -r "$site/kit-1.0.dist-info"
judge 0
json '.targets[0].files | length' 1

# So may one that pip would install first.
rm -r "$site/kit.libs"
mkdir tree/kit-2.0.dist-info
echo 'Requires-Dist: nvidia-cublas-cu12' >tree/kit-2.0.dist-info/METADATA
judge 0
says 'the wheel requires nvidia_cublas_cu12'

cp "$wheel" kit-2.0-cp35-cp35m-any.whl
expect 1 underpin why --json kit-2.0-cp35-cp35m-any.whl
first_finding python-version-mismatch 3.5
cp "$wheel" "kit-2.0-$tag-$tag-win_amd64.whl"
expect 1 underpin why "kit-2.0-$tag-$tag-win_amd64.whl"
says 'is built for win_amd64'
cp "$wheel" "kit-2.0-$tag-$tag-manylinux_2_99_$(uname -m).whl"
expect 1 underpin why --json kit-2.0-*manylinux*.whl
first_finding symbol-version-missing GLIBC_2.99
truncate --size 1000 "$wheel"
expect 2 underpin why "$wheel"
says "cannot check $wheel"
same "$(ls -A "$TMPDIR")" ''
