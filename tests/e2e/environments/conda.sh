#!/usr/bin/env bash
# A file of a conda package comes back from that very package, and pip over conda is named.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"
# shellcheck source=../wheels.sh
source "$repository/tests/e2e/wheels.sh"
need_program micromamba
skip_compile_probes

make_library "$staging/lib/libmaths.so.1" 'int maths(void) { return 1; }'
cp "$staging/lib/libmaths.so.1" "$scratch"
make_conda_package maths 1.0
make_library "$staging/lib/libmaths.so.1" 'int maths(void) { return 2; }'
make_conda_package maths 2.0
inside=${packages#"$venv"/}
# shellcheck disable=SC2016 # the loader expands it
make_extension "$staging/$inside/kit/_core.so" 'int maths(void);' 'maths()' "$scratch/libmaths.so.1" \
  -Wl,-rpath,'$ORIGIN/../../..'
stage "$inside/kit/__init__.py" 'from ._core import value'
stage "$inside/kit/old.py" pass
make_conda_package kit 1.0 'maths 1.0'
mkdir "$venv/conda-meta"
touch "$venv/conda-meta/history"
micromamba install --quiet --yes --root-prefix "$scratch/root" --prefix "$venv" -c conda-forge kit
expect 0 underpin why --json --import kit
json '.findings | length' 0

rm "$venv/lib/libmaths.so.1"
expect 1 underpin doctor --json
finds error missing-library 'maths 1.0 is missing libmaths.so.1'
says "micromamba install --prefix $venv -c conda-forge --force-reinstall maths=1.0=0"
repairs missing-library python -c 'import kit; assert kit.value == 1'
expect 0 underpin exec -- underpin doctor

next_project
rm "$venv"/conda-meta/maths-*
expect 1 underpin doctor --json
finds error missing-library 'kit 1.0 requires maths=1.0, which is not installed'
repairs missing-library python -c 'import kit; assert kit.value == 1'

next_project
make_extension "$wheel_files/kit/_core.so" '' 5
wheel_file kit/__init__.py 'from ._core import value'
make_wheel kit 5.0
rm -r "$packages/kit"
install_wheel kit 5.0
expect 0 underpin doctor --json
finds warning dependency-version-mismatch "kit 5.0 from a package index has replaced conda's kit 1.0"
