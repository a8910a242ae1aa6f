#!/usr/bin/env bash
# The flags for a command that is dear to run again.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

make_library lib/libown.so.1 'int own(void) { return 0; }'
make_program app 'int own(void); int main() { return own(); }' lib/libown.so.1
dear=(sh -c 'echo >>runs; ./app')
ran() {
  same "$(wc -l <runs)" "$1"
  : >runs
  underpin undo --all >/dev/null
}

expect 2 underpin fix --last
expect 127 underpin run -- "${dear[@]}"
expect 0 underpin fix --yes --json --last
json .outcome proved
ran 3

# With no run left to show that it fails without the repair, a pass is no proof.
expect 0 underpin fix --yes --json --last --max-runs 1
json .outcome applied
ran 1

# A kept failure that is over proves nothing.
mv app needy
make_program app "int main() {}"
expect 0 underpin fix --yes --json --last
mv needy app
json '"\(.outcome) \(.repairs | length)"' 'passes 0'
ran 1

"${dear[@]}" >app.log 2>&1 || true
expect 0 underpin fix --yes --json --from app.log --check ./app -- "${dear[@]}"
json .outcome proved
ran 1

expect 1 underpin fix --yes --check true -- "${dear[@]}"
says 'the check passes without a repair'
ran 1

expect 0 underpin fix --yes --no-rerun -- "${dear[@]}"
says 'applied, not proved'
expect 0 underpin exec -- ./app
ran 1

expect 1 underpin fix --yes --max-runs 1 -- "${dear[@]}"
says 'stopping after 1 run'
ran 1

printf '#!/bin/sh\necho >>runs\nexec "$@"\n' >"$scratch/bin/srun"
chmod +x "$scratch/bin/srun"
expect 0 underpin fix --yes --json -- srun ./app
json .outcome applied
ran 1
