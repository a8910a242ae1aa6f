#!/usr/bin/env bash
# A job is not submitted twice, wherever the submission hides.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

make_library lib/libown.so.1 'int own(void) { return 0; }'
make_program app 'int own(void); int main() { return own(); }' lib/libown.so.1
mkdir "$scratch/slurm"
# shellcheck disable=SC2016
printf '#!/bin/sh\necho "$PATH" >>sent\n' >"$scratch/slurm/sbatch"
chmod +x "$scratch/slurm/sbatch"
submitted() {
  json .outcome "$1"
  same "$(wc -l <sent)" "$2"
  : >sent
  underpin undo --all >/dev/null
}

printf '#!/bin/sh\n%s/slurm/sbatch job\n' "$scratch" >inner.sh
printf '#!/bin/sh\nsh inner.sh\n./app\n' >outer
chmod +x outer
expect 0 underpin fix --yes --json -- ./outer
submitted applied 1

PATH=$PATH:$scratch/slurm
hidden=(python3 -c 'import os; os.system("sb" + "atch job"); os.execl("./app", "./app")')
expect 0 underpin fix --yes --json -- "${hidden[@]}"
says 'run again only if you pass --max-runs'
same "$(cat sent)" "$PATH"
submitted applied 1

expect 0 underpin fix --yes --json --max-runs 2 -- "${hidden[@]}"
submitted proved 2

printf 'build:\n\t./app\nsubmit:\n\tsbatch job\n\t./app\n' >Makefile
expect 2 underpin run -- make submit
expect 0 underpin fix --yes --json --last
submitted applied 1

expect 0 underpin fix --yes --json -- make build
submitted proved 0

echo 'import os; os.system("sbatch job"); os.execl("./app", "./app")' >helper.py
expect 127 underpin run -- python3 -c 'import helper'
expect 0 underpin fix --yes --json --last
submitted applied 1

# shellcheck disable=SC2016
SUBMIT=$scratch/slurm/sbatch expect 0 underpin fix --yes --json -- sh -c '$SUBMIT job; ./app'
submitted applied 1
