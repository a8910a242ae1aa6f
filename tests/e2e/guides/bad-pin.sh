#!/usr/bin/env bash
# docs/guides/bad-pin.md shows what underpin prints.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../guide.sh
source "$repository/tests/e2e/guide.sh"

mkdir cmake
printf '%s\n' 'project(Framework NONE)' 'include(cmake/ompi.cmake)' >CMakeLists.txt
awk '/^```/ { shown = $0 == "```cmake"; next } shown' "$repository/docs/guides/bad-pin.md" >cmake/ompi.cmake
replays bad-pin.md 'Find the pin' 1
replays bad-pin.md 'Patch it' 1 0 1
