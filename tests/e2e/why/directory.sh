#!/usr/bin/env bash
# In a directory, findings are grouped by cause, and what a healthy installation has is no error.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"
# shellcheck source=../python.sh
source "$repository/tests/e2e/python.sh"

errors() {
  expect "$1" underpin why --json "${3:-env}"
  json '[.findings[] | select(.severity == "error") | .subject] | join(" ")' "$2"
}

# A library that relies on its user's RPATH.
make_library env/lib/libbase.so 'int base(void) { return 0; }'
make_library env/lib/libmiddle.so '' env/lib/libbase.so
for name in one two three; do
  make_lister env/bin/$name '' env/lib/libmiddle.so -Wl,--disable-new-dtags,-rpath,\$ORIGIN/../lib
done
# A plug-in that is far from its host, and a layer that its user combines with others.
make_lister env/libexec/cc/1/compiler 'int hook(void) { return 0; }' -rdynamic
make_library env/lib/cc/1/plugin/check.so "$(calls hook)"
make_library env/lib/liblayer.so "$(calls base MPI_Init)"
# Files that nothing loads, or nothing on this machine.
make_library env/lib/stubs/libcuda.so.1 "$(calls nothing)"
make_library env/lib/libgpu.so '' env/lib/stubs/libcuda.so.1
echo 'INPUT(libbase.so)' >env/lib/libscript.so
for name in a b; do
  make_library env/cross/lib$name.so ''
  poke env/cross/lib$name.so 18 '\x2b'
done
ln -s .. env/lib/circle
errors 0 ''
json '[.findings[] | "\(.severity) \(.code)"] | sort | join(", ")' \
  'note undefined-symbol, warning driver-missing, warning wrong-architecture'
json '.targets[0].files[] | select(.path | endswith("check.so")) | .host' \
  "$PWD/env/libexec/cc/1/compiler"

make_library env/lib/libbroken.so "$(calls nowhere)"
errors 1 nowhere
rm env/lib/{libbroken,liblayer,libbase}.so
errors 1 libbase.so
says 'the same is true for env/bin/three, env/bin/two'

# A module that its package does without is optional. One that the package imports is not.
python3 -m venv --without-pip venv
kit=$(echo venv/lib/python3*/site-packages)/kit
make_library "$TMPDIR/libtbb.so" ''
make_extension "$kit/_core.so" '' 1
make_extension "$kit/_pool.so" '' 1 "$TMPDIR/libtbb.so"
echo 'from . import _core' >"$kit/__init__.py"
errors 0 '' venv
says 'works without it, so it may be an optional part'
echo 'from . import _core, _pool' >"$kit/__init__.py"
errors 1 libtbb.so venv

# A known plug-in may lack what it is for, and may not be damaged.
rm -r "$kit"
plug_in=${kit%/*}/nvidia/nvshmem/lib/nvshmem_transport_ucx.so.3
make_library "$plug_in" '' "$TMPDIR/libtbb.so"
errors 0 '' venv
json '.findings[] | "\(.severity) \(.subject)"' 'note libtbb.so'
expect 1 underpin why "$plug_in"
truncate --size 2000 "$plug_in"
expect 1 underpin why venv
