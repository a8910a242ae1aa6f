#!/usr/bin/env bash
# The module that needs a library is found however Python came to load it.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../python.sh
source "$repository/tests/e2e/python.sh"

make_library "$scratch/sdk/libdeep.so.4" 'int deep(void) { return 4; }'
packages=$scratch/site-packages
export PYTHONPATH=$packages
needed_by() {
  expect 1 underpin run --json -- "${@:2}"
  first_finding missing-library libdeep.so.4
  says "\"needed by $1, which "
}

make_wrapped_package "$packages/kit"
make_extension "$packages/kit/native/_core.so" 'int deep(void);' 'deep()' "$scratch/sdk/libdeep.so.4"
make_extension "$packages/kit/native/_unused.so" '' 0 "$scratch/sdk/libdeep.so.4"
needed_by "$packages/kit/native/_core.so" python3 -c 'import kit'
json '.findings | length' 1
says 'No module named\" on line 4 is misleading'

make_library "$packages/flat.libs/libmiddle.so" '' "$scratch/sdk/libdeep.so.4"
make_extension "$packages/flat.abi3.so" '' 0 "$packages/flat.libs/libmiddle.so" -Wl,-rpath,\$ORIGIN/flat.libs
printf '#!/usr/bin/env python3\nimport flat\n' >tool
chmod +x tool
needed_by "$packages/flat.libs/libmiddle.so" ./tool

expect 0 env SDK_ROOT="$scratch/sdk" underpin fix --yes -- python3 -c 'import kit; print("value", kit.value)'
says 'value 4'
