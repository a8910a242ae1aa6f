#!/usr/bin/env bash
# Many files are checked side by side and through an index. Each gets the verdict that it gets alone.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# What was learnt of a library in one program must not decide its fate in the next.
make_library lib/libhook.so 'int hook(void) { return 0; }'
make_library lib/libuser.so 'int hook(void); int use(void) { return hook(); }'
main='int main(void) { return 0; }'
make_program lacks "$main" lib/libuser.so -Wl,-rpath,"$PWD/lib"
make_program links "$main" lib/libuser.so lib/libhook.so -Wl,-rpath,"$PWD/lib"
make_program defines "$main int hook(void) { return 0; }" lib/libuser.so -Wl,-rpath,"$PWD/lib"
targets=()
for _ in {1..300}; do
  targets+=(./lacks ./links ./lacks ./defines)
done
expect 1 underpin why --json "${targets[@]}"
json '[.targets[].loads] == [range(300) | false, true, false, true]' true
first_finding undefined-symbol hook
expect 2 underpin why --json ./links ./absent1 ./defines ./absent2
json '[.targets[].path] | join(" ")' './links ./defines'
json '.error | test("absent1.*absent2")' true

# So many failures that the later ones are looked up in the index. The nearest helper still wins.
make_library many/a/libhook.so 'int hook(void) { return 0; }'
make_library many/z/libnear.so 'int hook(void) { return 0; }'
make_library many/a/libbase.so ''
make_library needy.so '' many/a/libbase.so
tee many/m{1..700}.so <lib/libuser.so >many/z/libuser.so
cp needy.so many/z/
expect 0 underpin why --json many
json '.targets[0].files | length' 705
json '[.targets[0].files[] | select(.path | contains("/z/")) | .opened_first[]] | join(" ")' \
  "$PWD/many/z/libnear.so $PWD/many/a/libbase.so"
