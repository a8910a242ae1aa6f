#!/usr/bin/env bash
# A download is announced with its size, shows how far it is, and is refused if it is cut.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

mkdir -p "$staging/usr/share/widget"
head -c 200k /dev/urandom >"$staging/usr/share/widget/noise"
make_widget_debs
make_widget_project

echo 'Acquire::http::Dl-Limit "30";' >>"$APT_CONFIG"
expect 0 underpin fix --yes -- make
grep -qE 'repair: .*\(2[0-9]{2} kB to download\)' "$stderr" || fail "no size comes before the download"
grep -qE '^ +[0-9.]+ kB of 2[0-9]{2} kB$' "$stderr" || fail "no progress is shown"

need_program micromamba
make_library "$scratch/sdk/libgsl.so.7" ''
make_program solver 'int main() {}' "$scratch/sdk/libgsl.so.7"
mkdir "$staging/lib"
cp "$scratch/sdk/libgsl.so.7" "$staging/lib"
make_conda_package gsl 1.7.2
expect 0 underpin provides libgsl.so.7
truncate --size -100 "$site/conda-forge/noarch/gsl-1.7.2-0.tar.bz2"
entries=$(underpin store --json)
expect 1 underpin fix --yes -- ./solver
says 'the download of gsl-1.7.2-0.tar.bz2 was interrupted'
same "$(underpin store --json)" "$entries"
