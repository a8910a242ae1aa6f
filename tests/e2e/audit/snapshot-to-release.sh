#!/usr/bin/env bash
# A pin in the shape of MindSpore 1.3's Open MPI is found in both branches. The patch leaves the
# branch of the mirror as it was.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
need_program git

release=https://download.open-mpi.org/release/open-mpi/v4.0/openmpi-4.0.3.tar.gz
mirror=https://gitee.com/mirrors/ompi/repository/archive/v4.0.3.tar.gz
mkdir 'third party'
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(Framework NONE)
function(mindspore_add_pkg name)
  cmake_parse_arguments(PKG "" "VER;URL;MD5" "LIBS;PRE_CONFIGURE_COMMAND;CONFIGURE_COMMAND" ${ARGN})
  message("${name} ${PKG_URL} ${PKG_MD5} [${PKG_PRE_CONFIGURE_COMMAND}] ${PKG_CONFIGURE_COMMAND}")
endfunction()
include("${CMAKE_SOURCE_DIR}/third party/ompi.cmake")
END
cat >original <<'END'
if(ENABLE_GITEE)
  set(ADDRESS "https://gitee.com/mirrors/ompi/repository/archive/v4.0.3.tar.gz")
  set(MD5 "f76abc92ae870feff186d790f40ae762")
else()
  set(ADDRESS https://github.com/open-mpi/ompi/archive/v4.0.3.tar.gz)
  set(MD5 86cb724e8fe71741ad3be4e7927928a2)
endif()
mindspore_add_pkg(ompi VER 4.0.3 LIBS mpi
  URL ${ADDRESS} MD5 ${MD5}
  PRE_CONFIGURE_COMMAND ./autogen.pl
  CONFIGURE_COMMAND ./configure)
END
pin='third party/ompi.cmake'
cp original "$pin"

expect 1 underpin audit --json
first_finding archive-not-bootstrapped ompi
json '[.findings[0].evidence[] | select(.file) | "\(.file):\(.line)"] | join(" ")' "$pin:2 $pin:5"
json '[.pins[] | "\(.name) \(.line) \(.condition) \(.hash[:4])"] | join(", ")' \
  'ompi 8 ENABLE_GITEE f76a, ompi 8 NOT ENABLE_GITEE 86cb'
json '[.findings[].code] | index("mirror-mismatch")' null
expect 1 underpin audit
says '--diff prints a patch for 1 pin'
says 'for the mirror, pin a copy of'

# As Linux and Windows editors save it, and with the step in other places.
for rewrite in cat 'sed s/$/\r/' 'head -c -1' 'sed 1s/^/\xef\xbb\xbf/' 'sed 10{N;s/\n//}' \
  'sed 10{h;d};11{s/)//;G;s/$/)/}'; do
  $rewrite original >"$pin"
  expect 1 underpin audit --diff
  git apply --whitespace=nowarn "$stdout"
  expect 0 cmake -S . -B build -DENABLE_GITEE=OFF
  says "ompi $release f4be54a4358a536ec2cdc694c7200f0b [] ./configure"
  expect 0 cmake -S . -B build -DENABLE_GITEE=ON
  says "ompi $mirror f76abc92ae870feff186d790f40ae762 [./autogen.pl] ./configure"
  expect 1 underpin audit --json
  json '.diff' ''
  json '[.findings[0].evidence[] | select(.file) | .text] | join(" ")' "$mirror, if ENABLE_GITEE"
done

# Without a mirror, the step just goes.
sed "s|$mirror|https://github.com/open-mpi/ompi/archive/v4.0.3.zip|" original >"$pin"
expect 1 underpin audit --diff
git apply "$stdout"
same "$(grep -ci autogen "$pin")" 0

# No patch: for a proxy, for a host that users can set, and where the step cannot move to a branch.
# shellcheck disable=SC2016
for rewrite in 's|https://github|https://proxy.test/&|' '5s/)$/ CACHE STRING "")/' \
  's|https://github.com|${HOST}|;1i set(HOST https://github.com CACHE STRING "")'; do
  sed "$rewrite" original >"$pin"
  expect 1 underpin audit --diff
  same "$(cat "$stdout")" ""
done

# A command that takes a SHA-256 is given one.
cat >"$pin" <<'END'
set(sum 86cb724e8fe71741ad3be4e7927928a2)
ExternalProject_Add(mpi URL https://github.com/open-mpi/ompi/archive/refs/tags/v4.0.3.tar.gz
  URL_HASH "MD5=${sum}" PATCH_COMMAND ./autogen.pl CONFIGURE_COMMAND ./configure)
END
expect 1 underpin audit --diff
git apply "$stdout"
expect 0 underpin audit --json
json '.findings | length' 0
json '.pins[0] | "\(.url) \(.algorithm) \(.hash[:8])"' "$release SHA256 6346bf97"

# becomes STEPS PATCHED: only the autogen step goes. With no PATCHED, there is no patch at all, since
# autogen.pl refuses to run in a release archive.
becomes() {
  echo "ExternalProject_Add(mpi URL $snapshot URL_MD5 86cb724e8fe71741ad3be4e7927928a2 $1)" >"$pin"
  expect 1 underpin audit --diff
  if (($# == 1)); then
    same "$(cat "$stdout")" ""
  else
    git apply "$stdout"
    same "$(sed -E '1s/.*URL_HASH \S+ //' "$pin")" "$2)"
  fi
}
snapshot=https://codeload.github.com/open-mpi/ompi/tar.gz/v4.0.3
configure='CONFIGURE_COMMAND ./configure'
becomes 'CONFIGURE_COMMAND ./autogen.pl && ./configure' "$configure"
becomes $'CONFIGURE_COMMAND perl "<SOURCE_DIR>/autogen.pl" --no-oshmem\n COMMAND ./configure' "$configure"
becomes 'CONFIGURE_COMMAND cd x && ./autogen.pl && ./configure' 'CONFIGURE_COMMAND cd x && ./configure'
becomes 'CONFIGURE_COMMAND sh -c "./autogen.pl && ./configure"' 'CONFIGURE_COMMAND sh -c " ./configure"'
becomes "PATCH_COMMAND git apply a.diff && ./autogen.pl $configure" "PATCH_COMMAND git apply a.diff $configure"
becomes "PATCH_COMMAND git apply fix-autogen.patch $configure" "PATCH_COMMAND git apply fix-autogen.patch $configure"
becomes "PATCH_COMMAND sh -c \"git apply a.diff; ./autogen.pl\" $configure"
becomes 'CONFIGURE_COMMAND env A=1 ./autogen.pl && ./configure'
