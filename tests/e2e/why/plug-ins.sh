#!/usr/bin/env bash
# A library is judged with the symbols of the program that opens it.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"

make_library tool/lib/tool/plug.so "$(calls tool_api)"
expect 1 underpin why --json tool/lib/tool/plug.so
first_finding undefined-symbol tool_api

make_lister ~/host 'int tool_api(void) { return 0; }' -rdynamic
expect 0 underpin why --host ~/host tool/lib/tool/plug.so
expect 1 underpin why --host true tool/lib/tool/plug.so
install -D ~/host tool/bin/tool
expect 0 underpin why --json tool/lib/tool/plug.so
json '.targets[0].host' "$PWD/tool/bin/tool"

cp ~/host libhost.so
expect 1 underpin why libhost.so
says 'is a program, not a shared library'

# A well-known host is taken on trust, but a prefix that others use too is no sign of one.
make_library addon.node "$(calls napi_create_object uv_run)"
expect 0 underpin why addon.node
says 'the symbols of Node.js are not checked'
make_library libtree.so "$(calls rb_insert node_create uv_run)"
expect 1 underpin why libtree.so
says '3 symbols are undefined'
