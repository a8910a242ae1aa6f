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

# A library that was built for a conda package's soname.
make_library "$staging/lib/libglog.so.2" 'int glog(void) { return 0; }'
make_program train 'int glog(void); int main() { return glog(); }' "$staging/lib/libglog.so.2"
make_library "$staging/lib/libz.so.1" ''
make_conda_package glog 2.20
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

# With no environment, the package is stored out of the cache.
repairs missing-library ./train
expect 0 underpin keep --yes --json
json '.dependent_files[].libraries[]' libglog.so.2
script=$(jq --raw-output .activation_script "$stdout")
rm -r ~/.cache
expect 0 alone ". $script; $PWD/train"
expect 0 underpin undo --all

# A Python package of conda's that has to change its release, and to come back.
inside=${packages#"$venv"/}
for release in 1.0 2.0; do
  stage "$inside/helper/__init__.py" "release_${release%.0} = True"
  make_conda_package helper $release
done
stage "$inside/kit/__init__.py" 'from helper import release_2'
make_conda_package kit 1.0 'helper >=2'
mkdir "$venv/conda-meta"
touch "$venv/conda-meta/history"
micromamba install --quiet --yes --prefix "$venv" -c conda-forge --no-deps kit helper=1.0
expect 0 underpin fix --yes -- python -c 'import kit'
expect 0 underpin keep --yes
same "$(installed "$venv")" './helper-2.0-0.json ./kit-1.0-0.json'
expect 0 alone "$venv/bin/python -c 'import kit'"
expect 0 underpin undo
same "$(installed "$venv")" './helper-1.0-0.json ./kit-1.0-0.json'
expect 0 alone "$venv/bin/python -c 'from helper import release_1'"
