#!/usr/bin/env bash
# Runs the test of conda's settings with conda, mamba 2 and mamba 1, which micromamba installs.
set -euo pipefail

tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
for request in conda 'mamba>=2' 'mamba<2'; do
  micromamba create --quiet --yes --root-prefix "$tools" --prefix "$tools/env" -c conda-forge "$request"
  PATH=$tools/env/bin:$PATH SOLVER_UNDER_TEST=${request%%[<>]*} \
    bash "$(dirname "$0")/../e2e/fix/conda-settings.sh" "$1"
  echo "passed with $request"
  rm -rf "$tools/env"
done
