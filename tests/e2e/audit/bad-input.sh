#!/usr/bin/env bash
# Nothing of a project is executed, and what cannot be read is named.
# shellcheck source=../lib.sh disable=SC2016
source "$(dirname "$0")/../lib.sh"

expect 2 underpin audit absent
says 'absent is not a folder'
expect 2 underpin audit
says 'has no CMake file'

printf '%s\n' 'execute_process(COMMAND touch ran)' 'file(WRITE ran "")' 'include(CMakeLists.txt)' \
  $'ExternalProject_Add(a URL "https://me:secret@example.org/\e[2Ja.zip?private_token=secret")' 'set(a "open' >CMakeLists.txt
expect 0 underpin audit --all
[[ ! -e ran ]] || fail "a command was executed"
says 'CMakeLists.txt:5: a bracket or a quote of this command is never closed'
says 'warning[missing-hash]'
never_says secret
never_says $'\e'

yes 'if(A)' | head -n 5000 >CMakeLists.txt || true
expect 2 underpin audit
says 'nested more than 200 deep'

{
  echo 'function(f0)' $'\n' 'set(URL https://example.org/${URL}${URL})' $'\n' 'endfunction()'
  for i in {1..40}; do echo "function(f$i)"$'\n'"f$((i - 1))()"$'\n'"f$((i - 1))()"$'\nendfunction()'; done
  echo 'f40()'
} >CMakeLists.txt
expect 0 underpin audit
says 'too many calls and loops to follow'

# A few rounds are too many if each is costly: through long values, or by comparing pins.
in_loops() { printf 'foreach(x %s)\n' "${@:2}" && echo "$1" && printf 'endforeach()\n%.0s' "${@:2}"; }
digits=$(echo {0..9})
{
  for i in {0..4}; do printf 'if(O%s)\nset(V%s %s)\nendif()\n' "$i" "$i" "$(echo {1..40})"; done
  in_loops 'set(W ${V0} ${V1} ${V2} ${V3} ${V4})' "$digits" "$digits" "$digits" "$digits"
} >CMakeLists.txt
expect 0 underpin audit
says 'too many calls and loops to follow'
in_loops $'set(USE ${M})\nif(USE)\nFetchContent_Declare(a URL https://example.org/a.tar)\nendif()' \
  "$digits" "$digits" "$digits" "$digits" >CMakeLists.txt
expect 0 underpin audit
says 'too many calls and loops to follow'

# Calls that are too costly to judge as idle are followed, and that uses up no steps.
{
  printf '%s\n' 'project(a)' 'include(absent.cmake)' 'function(big)' 'set(x a.depend)'
  printf 'include(${x})\n%.0s' {1..150}
  echo 'endfunction()'
  printf 'function(g%s)\nbig()\nendfunction()\n' {1..100}
  echo 'if(A)' && printf 'g%s()\n' {1..100} && echo 'endif()'
} >CMakeLists.txt
expect 0 underpin audit
says 'nothing to report'

echo 'project(a)' | iconv -t UTF-16 >CMakeLists.txt
expect 2 underpin audit
says UTF-16
truncate --size 5M CMakeLists.txt
expect 2 underpin audit
says 'larger than the limit'
