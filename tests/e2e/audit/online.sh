#!/usr/bin/env bash
# --online holds pins against a server, and its patch gives a project that CMake can fetch.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../sources.sh
source "$repository/tests/e2e/sources.sh"
need_program git

make_project good
upstream_file snapshot/configure.ac <<<'AC_INIT'
pack snapshot
head -c 100 "$site/good.tar.gz" >"$site/cut.tar.gz"
echo '<html>Sign in</html>' >"$site/page.tar.gz"
git init -q -b line-2.0 "$upstream/code"
git -C "$upstream/code" -c user.name=a -c user.email=a@example.org commit -q --allow-empty -m start
git -C "$upstream/code" tag v1.0
git clone -q --bare "$upstream/code" "$site/code.git"
git -C "$site/code.git" update-server-info
serve_site

hash="URL_HASH SHA256=$(hash_of good.tar.gz)"
cat >CMakeLists.txt <<END
ExternalProject_Add(good URL $address/good.tar.gz $hash)
ExternalProject_Add(changed URL $address/snapshot.tar.gz $hash)
ExternalProject_Add(gone URL $address/gone.tar.gz $hash)
ExternalProject_Add(mirrored URL $address/gone.tar.gz $address/good.tar.gz $hash)
ExternalProject_Add(cut URL $address/cut.tar.gz $hash)
ExternalProject_Add(page URL $address/page.tar.gz)
ExternalProject_Add(raw URL $address/snapshot.tar.gz URL_HASH SHA256=$(hash_of snapshot.tar.gz)
  CONFIGURE_COMMAND <SOURCE_DIR>/configure)
ExternalProject_Add(tag GIT_REPOSITORY $address/code.git GIT_TAG v1.0)
ExternalProject_Add(branch GIT_REPOSITORY $address/code.git GIT_TAG line-2.0)
ExternalProject_Add(typo GIT_REPOSITORY $address/code.git GIT_TAG v1.1)
END
requests=$(wc -l <"$scratch/server.log")
expect 0 underpin audit
same "$(wc -l <"$scratch/server.log")" "$requests"

expect 1 underpin audit --online --json
json '[.findings[] | "\(.subject) \(.severity) \(.code)"] | sort | join("\n")' \
  'branch warning moving-pin
changed error checksum-mismatch
cut error download-failed
gone error download-failed
mirrored warning download-failed
page error download-failed
page warning missing-hash
raw error archive-not-bootstrapped
typo error download-failed'
says 'truncated'
says 'HTML page'
json .diff ''
same "$(grep -c 'GET /good' "$scratch/server.log")" 1
same "$(ls -A "$TMPDIR")" ""

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.18)
project(user NONE)
include(FetchContent)
FetchContent_Declare(bare URL "$address/good.tar.gz")
FetchContent_Declare(weak URL $address/good.tar.gz
  URL_MD5 $(md5sum <"$site/good.tar.gz" | cut -c-32))
file(DOWNLOAD $address/snapshot.tar.gz \${CMAKE_BINARY_DIR}/file SHOW_PROGRESS)
FetchContent_MakeAvailable(bare weak)
END
expect 0 underpin audit --online --diff
git apply "$stdout"
expect 0 underpin audit --online --json
json '.findings | length' 0
json '[.pins[].algorithm] | join(" ")' 'SHA256 SHA256 SHA256'
expect 0 cmake -S . -B build
