#!/usr/bin/env bash
# The default output folds like warnings and long lists of places. --all and --json have them all.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

{
  for system in {1..9}; do
    printf 'if(OS%s)\nExternalProject_Add(sdk URL https://h.test/sdk%s.zip)\nendif()\n' "$system" "$system"
  done
  for model in {1..50}; do echo "ExternalProject_Add(model$model URL https://h.test/$model.zip)"; done
  for bad in {1..6}; do echo "ExternalProject_Add(bad$bad URL https://h.test/a.zip URL_MD5 $bad)"; done
} >CMakeLists.txt

expect 1 underpin audit
same "$(grep -c '^error' "$stdout")" 6
same "$(grep -c '^warning' "$stdout")" 5
says 'and 6 more places'
says 'warning[missing-hash]: also model4, model5, model6, model7, model8, model9 and 41 more'
says '6 errors, 51 warnings'

expect 1 underpin audit --all
same "$(grep -c '^warning' "$stdout")" 51
says '--> CMakeLists.txt:26: https://h.test/sdk9.zip, if OS9'
expect 1 underpin audit --json
json '.findings | length' 57
