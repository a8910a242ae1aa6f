#!/usr/bin/env bash
# Repairs reach a colleague through Git, and Lmod and direnv through their own formats.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"
# shellcheck source=../keeping.sh
source "$repository/tests/e2e/keeping.sh"

mkdir ~/solver
cd ~/solver
git init --quiet
make_gadget_debs
make_gadget_project
repairs missing-header make
make_library 'odd "name/libfar.so.1' 'int far(void) { return 0; }'
make_program far 'int far(void); int main() { return far(); }' 'odd "name/libfar.so.1'
repairs missing-library ./far

(cd / && expect 0 underpin exec --project ~/solver -- ~/solver/far)
(cd / && expect 0 sh -c 'eval "$(underpin env --project ~/solver)"; gadget-tool')
expect 2 underpin exec --project "$scratch/tmp" -- true
says 'has no repairs'
expect 2 underpin env --project absent
says 'is not a folder'

for format in dockerfile conda requirements lmod direnv; do
  expect 0 underpin env --format $format
  never_says "$scratch"
done
expect 0 underpin env --format dockerfile
says 'apt-get install -y --no-install-recommends libgadget-dev &&'
says 'ENV LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}/opt/repairs/project/odd \"name"'
expect 0 underpin env --format conda
says 'these packages come from apt: libgadget-dev'

mkdir "$scratch/modules"
underpin env --format lmod >"$scratch/modules/solver.lua"
expect 0 alone "set +e; . /usr/share/lmod/lmod/init/bash; module use $scratch/modules; module load solver
  cc $PWD/app.c -lgadget -o $scratch/app && gadget-tool && $PWD/far && module unload solver && ! $PWD/far"

underpin env --format direnv >.envrc
expect 0 direnv allow
expect 0 direnv exec . sh -c 'gadget-tool && ./far'

git add --all
same "$(git ls-files .underpin)" ''
expect 0 underpin share
says 'git add .underpin'
git add .underpin
same "$(git ls-files .underpin | xargs)" '.underpin/.gitignore .underpin/repairs.toml'
git -c user.name=test -c user.email=test@example.org commit --quiet --message=repairs
expect 0 underpin undo
same "$(git status --short)" ' M .underpin/repairs.toml'

export HOME=$scratch/colleague
git clone --quiet . ~/clone
cd ~/clone
expect 0 underpin fix --replay --trust
expect 0 underpin exec -- sh -c 'make -B && ./app && ./far'
