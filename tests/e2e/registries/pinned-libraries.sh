#!/usr/bin/env bash
# The pinned-libraries example builds against real releases, from this machine's apt sources.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../sources.sh
source "$repository/tests/e2e/sources.sh"

need_program apt-get
debian_sources libogg cjson
cp -r "$repository"/examples/pinned-libraries/* .
for archive in "$site"/*.orig.tar.*; do
  grep -q "$(hash_of "${archive##*/}")" underpin.toml || skip "this distribution has other releases"
done
underpin sync --print-cmake | cmp - underpin.cmake

expect 0 cmake -S . -B build -DUNDERPIN_OFFLINE=ON -DUNDERPIN_ARCHIVES="$site"
expect 0 cmake --build build
expect 0 build/pack
says '{"bytes":2}'
expect 0 ldd build/pack
says "$store/entries/libogg-1.3.5-"
says "$store/entries/cjson-1.7.15-"
