#!/usr/bin/env bash
# A library that a misspelt variable names is found, and repaired with no download.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

vendor="$scratch/it's a vendor/lib"
make_library "$vendor/libvendor.so.3" 'int answer(void) { return 0; }'
make_program app 'int answer(void); int main() { return answer(); }' "$vendor/libvendor.so.3"

for name in LD_LIBRARY LD_LIBARY_PATH ld_library_path LD_LIB_PATH DYLD_LIBRARY_PATH; do
  printf '# %s=old\r\n\r\nexport %s=x\r\n' "$name" "$name" >~/.bashrc
  expect 127 env "$name=/absent:$vendor" underpin run --json -- ./app
  first_finding missing-library libvendor.so.3
  says "change $name to LD_LIBRARY_PATH at $HOME/.bashrc:3"
done
expect 0 sh -c "$(jq --raw-output '.findings[0].remedies[0].command' "$stdout") && ./app"

expect 127 env LIBRARY_PATH="$vendor" underpin run -- ./app
says 'LIBRARY_PATH contains its folder, but the loader reads LD_LIBRARY_PATH'

expect 0 env LD_LIBRARY="$vendor" underpin fix --yes --json -- ./app
json '"\(.outcome) \(.runs) \(.command.status)"' 'proved 2 0'
same "$(underpin store --json | jq '.entries | length')" 0
expect 0 underpin exec -- ./app
expect 127 underpin run -- ./app
says 'underpin exec -- ./app'

# The value can have a slip too.
expect 0 underpin undo
meant=~/far/away/lib
mkdir -p ~/far/away && mv "$vendor" "$meant"
sees_slip() {
  expect 127 env LD_LIBRARY_PATH="/absent:$1" underpin run -- ./app
  says "$2"
  says "put $meant on the library path"
}
# shellcheck disable=SC2088
sees_slip '~/far/away/lib' 'LD_LIBRARY_PATH has ~/far/away/lib, whose start was not expanded by the shell'
sees_slip '$HOME/far/away/lib' 'whose start was not expanded by the shell'
sees_slip "$meant/libvendor.so.3" 'which is a file and not its folder'
sees_slip ~/far/away/ 'which is the parent of the right folder'
says "to fix this permanently, write $meant where LD_LIBRARY_PATH is set"
sees_slip "$meant"$'\r' 'which ends in a carriage return'
says 'with Unix line endings'

expect 127 env LD_LIBRARY_PATH=/usr/share VENDOR="$meant" underpin run -- ./app
never_says 'LD_LIBRARY_PATH has'

# A folder that a script gives to the variable in vain is found, wherever it is.
next_project
far=$scratch/far/sdk/v2
make_library "$far/libfar.so" 'int far(void) { return 0; }'
echo 'int far(void); int main() { return far(); }' >app.c
printf 'SDK=%s\nexport LIBRARY_PATH="${SDK}/v2"\nexport LIBRARY_PATH=/x:LIBRARY_PATH\n' "${far%/v2}" >env.sh
LIBRARY_PATH=/x:LIBRARY_PATH repairs missing-link-library sh -c 'cc app.c -lfar && ./a.out'
says 'env.sh:2 puts its folder in LIBRARY_PATH'
says 'without its $'

touch "$far/far.py"
PYTHON_PATH=$far repairs python-module-missing python3 -c 'import far'
says 'the correct variable name is PYTHONPATH'
