#!/usr/bin/env bash
# A copy is judged by the module that failed, and not by a library of its package that never loads alone.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../python.sh
source "$repository/tests/e2e/python.sh"

make_library ~/transport/lib/libtransport.so.3 'int send_all(void) { return 1; }'
make_library kit/libs/libmath.so 'int hook(void); int add(void) { return hook(); }' \
  ~/transport/lib/libtransport.so.3
make_extension _kit_py.so 'int hook(void) { return 1; }' 1 kit/libs/libmath.so -Wl,-rpath,"$PWD/kit/libs"
printf '%s\n' 'import importlib' "core = importlib.import_module('_kit_py')" >kit/__init__.py

repairs missing-library python3 -c 'import kit'
never_says 'does not fit'
