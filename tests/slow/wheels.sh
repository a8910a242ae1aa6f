# Sourced, in place of lib.sh, by the slow tests that install real wheels from PyPI. They use uv, with
# the caller's cache, where it is on PATH.
# shellcheck shell=bash

export UV_CACHE_DIR=${UV_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/uv}
# shellcheck source=../e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/lib.sh"
export PYTHONDONTWRITEBYTECODE=1

# new_venv PYTHON REQUIREMENT...: makes the folder `env` in a new project.
new_venv() {
  next_project
  "$1" -m venv env
  add_wheels "${@:2}"
}

add_wheels() {
  local uv
  if uv=$(PATH=$callers_path command -v uv); then
    "$uv" pip install --quiet --python env/bin/python "$@"
  else
    env/bin/python -m pip install --quiet --no-cache-dir "$@"
  fi
}

# is_clean COMMAND...: it has no error and no warning.
is_clean() {
  expect 0 "$@" --json
  json '[.findings[] | select(.severity != "note") | .summary] | join("; ")' ''
}

# is_healthy MODULE: it imports, and underpin agrees and finds no fault with `env`.
is_healthy() {
  expect 0 env/bin/python -c "import $1"
  is_clean underpin why --import "$1" --python env/bin/python
  is_clean underpin why env
  is_clean underpin verify "$1" --device cpu --python env/bin/python
}

# run_chosen PREFIX [NAME...]: calls the functions PREFIX_NAME; with no name, all of them.
run_chosen() {
  local name names=("${@:2}")
  ((${#names[@]})) || mapfile -t names < <(compgen -A function "$1_" | cut -d _ -f 2-)
  for name in "${names[@]}"; do
    [[ $(type -t "$1_$name") == function ]] || fail "there is no test called $name"
    "$1_$name"
    rm -rf env
    echo "$name passed after $SECONDS s"
  done
}
