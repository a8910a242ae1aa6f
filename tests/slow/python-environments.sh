#!/usr/bin/env bash
# Breaks real environments from PyPI. `why` and `doctor` must name the package at fault, and `fix`
# must prove a repair and leave the environment as it is.
# Usage: python-environments.sh UNDERPIN [MISTREATMENT...]; with INSTALLER=uv, uv is on PATH.
set -euo pipefail
underpin=$(realpath "$1")
# shellcheck source=mistreatments.sh
source "$(dirname "$0")/mistreatments.sh"

work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work/cache XDG_STATE_HOME=$work/state PATH=$work/bin:/usr/bin:/bin
mkdir "$work/bin"
[[ ${INSTALLER:-} != uv ]] || ln -s "$uv" "$work/bin"

files() { find "$venv" -type f -printf '%p %s\n' | sort | sha256sum; }

# blames ARGUMENT...: it exits 1, and an error names the culprit.
blames() {
  local status=0
  "$underpin" "$@" --json >answer.json || status=$?
  jq -r '.findings[] | "  \(.severity): \(.summary)"' answer.json
  ((status == 1)) && jq -e --arg word "$culprit" \
    'any(.findings[]; .severity == "error" and (.summary | contains($word)))' answer.json >/dev/null
}

healthy() {
  activate new
  python -c 'import torch, torchvision, torchaudio' &&
    "$underpin" why --json --import torch,torchvision,torchaudio | jq -e '.findings == []' >/dev/null &&
    "$underpin" doctor --json | jq -e 'all(.findings[]; .severity == "note")' >/dev/null
}

mended() {
  "$1" || return 1
  local before
  before=$(files)
  ! python -c "import $module" 2>/dev/null &&
    blames why --import "${module// /}" &&
    blames doctor &&
    { "$underpin" fix --yes --json -- python -c "import $module" >answer.json 2>log || ! cat log; } &&
    jq -r '.repairs[] | "  repair: \(.summary)"' answer.json &&
    jq -e '.outcome == "proved"' answer.json >/dev/null &&
    "$underpin" exec -- python -c "import torch, $module" &&
    "$underpin" exec -- "$underpin" why --import "${module// /}" >/dev/null &&
    "$underpin" undo --all >/dev/null 2>&1 &&
    ! "$underpin" exec -- python -c "import $module" 2>/dev/null &&
    [[ $(files) == "$before" ]]
}

names=("${@:2}")
((${#names[@]})) || names=(healthy "${mistreatments[@]}")
failures=0
for name in "${names[@]}"; do
  echo "$name"
  (
    cd "$(mktemp -d -p "$work")"
    trap 'rm -rf "${venv:-}"' EXIT
    if [[ $name == healthy ]]; then healthy; else mended "$name"; fi
  ) || { echo "  FAILED" && failures=$((failures + 1)); }
done
echo "$((${#names[@]} - failures)) of ${#names[@]} pass"
((failures == 0))
