#!/usr/bin/env bash
# A file of the right name is used only if it fits.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

make_widget_debs
echo 'V1 { one; }; V2 { two; } V1;' >new.map
echo 'V1 { one; };' >old.map
make_library "$scratch/sdk/libcore.so.2" 'void one(void) {} void two(void) {}' -Wl,--version-script=new.map
make_program app 'void two(void); int main() { two(); }' "$scratch/sdk/libcore.so.2"

refused() {
  expect 1 underpin fix --yes --json -- ./app
  json .runs 1
  says "$1"
  rm -rf lib stubs
  left_nothing
}
make_library lib/libcore.so.2 'void one(void) {}' -Wl,--version-script=old.map
refused 'lacks version V2'
make_library lib/libcore.so.2 'void one(void) {}' -Wl,--version-script=new.map
refused 'two stays undefined'
make_library lib/libcore.so.3 'void two(void) {}'
refused 'do not link libcore.so.2 to libcore.so.3'
make_library lib/libcore.so.3 'void two(void) {}'
ln -s libcore.so.3 lib/libcore.so.2
refused 'is really libcore.so.3'
mkdir lib && head -c 2000 "$scratch/sdk/libcore.so.2" >lib/libcore.so.2
refused 'is truncated'
mkdir stubs && cp "$scratch/sdk/libcore.so.2" stubs
refused 'is a stub'

make_library "$scratch/sdk/libcuda.so.1" ''
make_program app 'int main() {}' "$scratch/sdk/libcuda.so.1"
if ! ./app 2>/dev/null; then
  expect 1 underpin fix --yes --json -- ./app
  first_finding driver-missing ''
  json .plans '[]'
fi
