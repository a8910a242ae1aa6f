#!/usr/bin/env bash
# `store --clean` keeps what parallel syncs, a moved project and a built file use.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../sources.sh
source "$repository/tests/e2e/sources.sh"

keeps() {
  expect 0 underpin store --clean "${@:2}"
  same "$(entries)" "$1"
}

new_manifest
for name in a b c d; do
  make_project $name
  depend $name make
done
for name in a b c d; do underpin sync $name >/dev/null 2>&1 & done
wait
keeps 4

# A record of release 0.1.0 has only the file and the entries.
sed -i '3,$d' "$store"/holders/*
mkdir ~/deep
mv "$PWD" ~/deep/first
cd ~/deep/first
keeps 4
expect 0 underpin sync

moved=~/deep/$'\xd6\xd0'
mv ~/deep/first "$moved"
cd "$moved"
echo '# edited' >>underpin.toml
keeps 4
expect 0 underpin sync a
keeps 4

# A copy stands for a move to another file system.
cp -r "$moved" ~/copy
rm -r "$moved"
cd ~/copy
keeps 4

library=$(echo "$store"/entries/a-*/lib)
make_program build/app 'int a(void); int main() { return a() != 42; }' -L"$library" -la -Wl,-rpath,"$library"
expect 0 underpin sync
CFLAGS=-O1 expect 0 underpin sync a
keeps 5
says 'built files load is kept: build/app'
build/app

# The project's disk is not mounted.
cd ~
mv copy .hidden
sed -i 's|^mount_point = .*|mount_point = "/absent"|' "$store"/holders/*
keeps 4
says 'cannot be found'
keeps 0 --forget-missing
