#!/usr/bin/env bash
# The real CNTK, Paddle and MindSpore, healthy and broken as users meet them. It also replays the
# parts of docs/guides that need them.
# Usage: tests/slow/frameworks.sh build/release/underpin [cntk|paddle|mindspore|old_mindspore...]
#
# No package has the Open MPI 1.10 that CNTK needs. Set OPEN_MPI to the prefix of one that was built
# with --enable-mpi-cxx; without it, CNTK is diagnosed and not repaired.
# shellcheck source=wheels.sh
source "$(dirname "$0")/wheels.sh"
# shellcheck source=../e2e/machine.sh
source "$repository/tests/e2e/machine.sh"
# shellcheck source=../e2e/guide.sh
source "$repository/tests/e2e/guide.sh"

# without_libgomp COMMAND...: runs it as in a slim container image.
without_libgomp() {
  # shellcheck disable=SC2016 # the inner shell expands these
  unshare --map-root-user --mount bash -ec 'changes=$(mktemp -d)
    mount -t tmpfs none "$changes" && mkdir "$changes"/{upper,work}
    mount -t overlay -o "lowerdir=$0,upperdir=$changes/upper,workdir=$changes/work" overlay "$0"
    rm "$0"/libgomp.so.1*
    exec "$@"' "$(dirname "$(realpath "$(gcc -print-file-name=libgomp.so.1)")")" "$@"
}

# agree_on MODULE CODE SUBJECT [WRAPPER]: the import fails, and `why` and `verify` name that cause.
agree_on() {
  expect 1 "${@:4}" env/bin/python -c "import $1"
  expect 1 "${@:4}" underpin why --json --import "$1" --python env/bin/python
  first_finding "$2" "$3"
  expect 1 "${@:4}" underpin verify --json "$1" --device cpu --python env/bin/python
  first_finding "$2" "$3"
}

# survives_faults MODULE LIBRARY_IN_PACKAGE
survives_faults() {
  local library
  is_healthy "$1"
  PATH=$PWD/env/bin:$PATH expect 0 underpin doctor

  agree_on "$1" missing-library libgomp.so.1 without_libgomp
  expect 0 without_libgomp underpin fix --yes -- env/bin/python -c "import $1"
  says 'unpack libgomp1'
  expect 0 without_libgomp underpin exec -- underpin verify "$1" --device cpu --python env/bin/python
  rm -r .underpin

  # An install that was cut short. The file is replaced, since it may be a link into uv's cache.
  library=$(echo env/lib/python3*/site-packages/"$1/$2")
  rm "$library"
  agree_on "$1" missing-library "${library##*/}"
  expect 1 underpin why env
}

try_paddle() {
  new_venv python3 paddlepaddle==3.3.1
  PATH=$PWD/env/bin:$PATH replays paddle.md 'The wheel from PyPI' 0 0
  survives_faults paddle libs/libphi.so
}

try_mindspore() {
  new_venv python3 mindspore==2.10.0
  survives_faults mindspore lib/libmindspore_core.so
}

try_old_mindspore() {
  conda_prefix python39 python=3.9
  new_venv "$scratch/python39/bin/python" mindspore==2.0.0
  expect 1 underpin verify --json mindspore --device cpu --python env/bin/python
  json '.findings[0].summary | contains("PIL has no ANTIALIAS")' true
  add_wheels 'pillow<10'
  PATH=$PWD/env/bin:$PATH replays mindspore.md 'It imports, and a cast fails' 1
}

try_cntk() {
  local PATH=$scratch/python36/bin:$PATH
  next_project
  conda_prefix python36 python=3.6 pip
  python -m pip install --quiet --no-cache-dir cntk==2.7.post2
  expect 1 python -c 'import cntk'
  replays old-mpi.md 'What the real CNTK lacks' 1
  if [[ -z ${OPEN_MPI:-} ]]; then
    echo 'OPEN_MPI is not set, so the repair of CNTK is left out'
    return
  fi
  cp -a "$OPEN_MPI" ~/openmpi-1.10.7
  replays old-mpi.md 'Repair the real CNTK' 0 0
  expect 0 underpin exec -- underpin why --import cntk
}

run_chosen try "${@:2}"
