#!/usr/bin/env bash
# No part of a URL's password or token is in any output.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

for password in "12/planted@planted#planted planted'" "$(printf 'planted%.0s' {1..200})"; do
  url="https://me:$password@example.org/a.git"
  echo "fatal: unable to access '$url/': The requested URL returned error: 403" >a.log
  echo "ExternalProject_Add(a URL \"$url.zip?token=planted\")" >CMakeLists.txt
  for form in '' --json; do
    GITHUB_ACTIONS=true expect 1 underpin explain $form a.log
    says 'https://***@example.org/a.git'
    never_says planted
    expect 0 underpin audit --all $form
    never_says planted
    expect 3 underpin run $form -- sh -c 'exit 3' "$url"
    never_says planted
  done
done
same "$(find ~/.local/state/underpin/last/v1 -perm /077)" ""
