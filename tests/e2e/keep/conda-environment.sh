#!/usr/bin/env bash
# In a conda environment, `keep` installs with its own tool, and sets variables through activate.d.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"
# shellcheck source=../wheels.sh
source "$repository/tests/e2e/wheels.sh"
# shellcheck source=../keeping.sh
source "$repository/tests/e2e/keeping.sh"
need_program micromamba
export MAMBA_ROOT_PREFIX=$scratch/root
installed() { (cd "$1/conda-meta" && echo ./*.json); }
in_activated() {
  alone "export no_proxy=127.0.0.1; eval \"\$($scratch/bin/micromamba shell hook --shell bash)\"; micromamba activate $1; $2"
}

inside=${packages#"$venv"/}
make_library "$staging/lib/libmaths.so.1" 'int maths(void) { return 1; }'
cp "$staging/lib/libmaths.so.1" "$scratch"
make_conda_package maths 1.0
make_extension "$staging/$inside/kit/_core.so" 'int maths(void);' 'maths()' "$scratch/libmaths.so.1" \
  -Wl,-rpath,'$ORIGIN/../../..'
stage "$inside/kit/__init__.py" 'from ._core import value'
make_conda_package kit 1.0 'maths 1.0'

# A library that only conda-forge has.
make_library "$staging/lib/libglog.so.2" 'int glog(void) { return 0; }'
make_program train 'int glog(void); int main() { return glog(); }' "$staging/lib/libglog.so.2"
make_library "$staging/lib/libz.so.1" ''
make_conda_package glog 2.20
make_library "$staging/lib/libglog.so.1" ''
make_conda_package glog 1.0
stage share/base ''
make_conda_package base 1.0
stage usr/share/unrelated ''
make_deb unrelated
work=$scratch/work
micromamba create --quiet --yes --prefix "$work" -c conda-forge base
CONDA_PREFIX=$work repairs missing-library ./train

underpin env --format conda >environment.yml
expect 0 micromamba create --quiet --yes --prefix "$scratch/copy" --file environment.yml
same "$(installed "$scratch/copy")" ./glog-2.20-0.json

expect 0 underpin keep --yes
says "install --yes --prefix $work -c conda-forge --freeze-installed glog=2.20"
says "micromamba activate $work"
rm -r ~/.cache
expect 0 in_activated "$work" "$PWD/train; ls \$LD_LIBRARY_PATH; micromamba deactivate; echo \${LD_LIBRARY_PATH-unset}"
same "$(xargs <"$stdout")" 'libglog.so.2 unset'
expect 0 underpin undo --all
same "$(installed "$work")" ./base-1.0-0.json
[[ ! -e $work/etc ]] || fail "the activation files are still there"

# The environment's other release must stay, so the package is stored out of the cache.
micromamba install --quiet --yes --prefix "$work" -c conda-forge glog=1.0
repairs missing-library ./train
expect 0 underpin keep --yes --json --environment "$work"
same "$(installed "$work")" './base-1.0-0.json ./glog-1.0-0.json'
json '.dependent_files[].lacks[]' libglog.so.2
script=$(jq --raw-output .activation_script "$stdout")
rm -r ~/.cache
expect 0 alone ". $script; $PWD/train"
expect 0 underpin undo --all

# A package that one of a Python's requires.
mkdir "$venv/conda-meta"
touch "$venv/conda-meta/history"
micromamba install --quiet --yes --prefix "$venv" -c conda-forge --no-deps kit
repairs missing-library python -c 'import kit'
expect 0 underpin keep --yes
same "$(installed "$venv")" './kit-1.0-0.json ./maths-1.0-0.json'
expect 0 alone "$venv/bin/python -c 'import kit'"
expect 0 underpin undo
same "$(installed "$venv")" ./kit-1.0-0.json
