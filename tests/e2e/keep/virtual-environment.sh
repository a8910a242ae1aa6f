#!/usr/bin/env bash
# `keep` installs wheels with the environment's own pip, and its activation sets the variables.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../wheels.sh
source "$repository/tests/e2e/wheels.sh"
# shellcheck source=../keeping.sh
source "$repository/tests/e2e/keeping.sh"
give_pip
export PYTHONDONTWRITEBYTECODE=1

wheel_file helper/__init__.py 'release = 1'
wheel_file helper/old.py ''
make_wheel helper 1.0
install_wheel helper 1.0
rm "$wheels"/helper-1.0-*
wheel_file helper/__init__.py $'release = 2\ndef new(): pass'
make_wheel helper 2.0
wheel_file extra/__init__.py ''
make_wheel extra 1.0
wheel_file tool/__init__.py $'import extra\nfrom helper import new'
make_wheel tool 1.0 extra 'helper>=2'
install_wheel tool 1.0
make_library "$PWD/my libs/libfar.so.1" 'int far(void) { return 0; }'
make_program far 'int far(void); int main() { return far(); }' "my libs/libfar.so.1"
before=$(environment_files)

expect 0 underpin fix --yes -- python -c 'import tool'
VIRTUAL_ENV=$venv repairs missing-library ./far
underpin env --format requirements >"$scratch/requirements.txt" 2>"$stderr"
says 'missing-library libfar.so.1, is not in this file'
expect 0 python -m pip install --target "$scratch/elsewhere" -r "$scratch/requirements.txt"
same "$(cd "$scratch/elsewhere" && echo ./*-info)" './extra-1.0.dist-info ./helper-2.0.dist-info'

# A failed proof takes the installs back, even though no index has the old release.
expect 1 underpin keep --yes -- false
same "$(environment_files)" "$before"

# The layers may be in this shell already.
expect 0 sh -c 'eval "$(underpin env)"; underpin keep --yes'
says '-m pip install --force-reinstall --no-deps'
says 'kept and proved'
same "$(underpin exec -- printenv PYTHONPATH || true)" ''
rm -rf ~/.cache
expect 0 alone "$venv/bin/python -B -c 'import tool'"
expect 127 alone "$PWD/far"
for shell in bash dash zsh; do
  expect 0 alone "export LD_LIBRARY_PATH=/own; . $venv/bin/activate; . $venv/bin/activate; $PWD/far
    printenv LD_LIBRARY_PATH; deactivate; printenv LD_LIBRARY_PATH; env | grep -ic underpin_ || true"
  same "$(cat "$stdout")" "/own:$PWD/my libs"$'\n/own\n0'
done
unset shell

expect 2 underpin keep --yes --kernel far
says 'has no ipykernel'
(cd / && expect 0 underpin undo --project "$scratch/project")
same "$(environment_files)" "$before"
expect 1 python -c 'import tool'

# A sync puts the old release back and writes a new activation script, and `keep` notices both.
expect 0 underpin fix --replay
cp "$venv/bin/activate" "$scratch"
touch "$scratch/uv.lock"
expect 0 underpin keep --yes
says 'uv add'
rm -r "$packages"/extra*
cp "$scratch/activate" "$venv/bin"
expect 0 underpin exec -- python -c 'import tool'
says 'is a layer again'
expect 0 underpin keep --yes
says 'edit   '
expect 0 alone ". $venv/bin/activate; $PWD/far; python -B -c 'import tool'"

# The user's later choice stays.
wheel_file helper/__init__.py 'release = 3'
make_wheel helper 3.0
install_wheel helper 3.0
expect 0 underpin undo
says 'no longer has helper-2.0'
expect 0 python -c 'import helper; assert helper.release == 3'

# A deleted environment does not stop `undo`.
expect 0 underpin keep --yes
mv "$venv" "$venv.away"
expect 0 underpin undo
says 'is gone'
mv "$venv.away" "$venv"
cp "$scratch/activate" "$venv/bin"

# A kernel takes the place of the activation. Its launcher here only runs the program.
expect 0 underpin undo --all
wheel_file ipykernel_launcher.py "import subprocess; subprocess.run(['$PWD/far'], check=True)"
make_wheel ipykernel 6.0
install_wheel ipykernel 6.0
repairs missing-library ./far
expect 2 underpin keep --yes --kernel ../far
mkdir -p ~/.local/share/jupyter/kernels/taken
expect 2 underpin keep --yes --kernel taken
says 'choose another name'
expect 0 underpin keep --yes --kernel far
kernel=~/.local/share/jupyter/kernels/far
expect 0 alone "$(jq --raw-output '.argv | @sh' "$kernel/kernel.json")"
! grep -q underpin "$venv/bin/activate" || fail "the activation was changed too"
expect 0 underpin undo
[[ ! -e $kernel ]] || fail "the kernel is still there"
