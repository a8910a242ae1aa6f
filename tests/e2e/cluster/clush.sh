#!/usr/bin/env bash
# `cluster` through real clush and sshd, with nodes that differ, are down, hang or print rubbish.
# shellcheck source=../cluster.sh
source "$(dirname "$0")/../cluster.sh"

mkdir "it's a \$(folder)"
cd "it's a \$(folder)" || exit
make_app
give_own_mpi gpu3
start_sshd gpu1 gpu2 gpu3 gpu5 gpu6 gpu7
cat >~/.bashrc <<'END'
case $(hostname) in
  gpu2) printf 'Welcome, and no end of line' ;;
  gpu5) sleep 600 ;;
  gpu6) printf '\033[2J\377 rubbish\n'; exit 0 ;;
  gpu7) exec > >(sed -u 's/libmpi/libmp1/') ;;
esac
END
clush=(underpin cluster --engine clush)

expect 1 "${clush[@]}" --nodes 'gpu[1-7]' --timeout 15 -- why ./app
says 'gpu[1-2] agree'
says 'gpu3 loads libmpi.so.40 from /usr/local/lib'
says 'gpu4 is down'
says 'Connection refused'
says 'gpu5 hangs: no answer in 15 s'
says 'gpu6 gave no readable answer'
says 'gpu7 gave no readable answer: its answer was damaged'
never_says $'\033'
says '7 nodes: 2 the same, 1 different, 4 without an answer'

# A probe that hangs on one node.
rm ~/.bashrc
mkdir "$nodes/gpu2/local/bin"
printf '#!/bin/sh\nexec sleep 600\n' | install /dev/stdin "$nodes/gpu2/local/bin/mpiexec"
expect 1 "${clush[@]}" --json --nodes 'gpu[1-3]!gpu3' --timeout 10 -- verify mpi
json '.silent[] | "\(.nodes) \(.state) \(.detail)"' 'gpu2 hung verify did not end in 10 s'
first_finding missing-tool mpicc
rm "$nodes/gpu2/local/bin/mpiexec"

hide_underpin
expect 1 "${clush[@]}" --json --nodes 'gpu[1-3]' --copy-to /var/tmp -- why ./app
json '"\(.copies_sent) \(.groups | map(.nodes))"' '3 ["gpu[1-2]","gpu3"]'
same "$(find "$nodes"/*/tmp -type f)" ''
expect 1 "${clush[@]}" --nodes gpu1 --copy-to /absent -- why ./app
says 'gpu1 could not run it'
says '/absent'
show_underpin

expect 1 "${clush[@]}" --nodes 'gpu[1-2]' -- why ./absent
says 'each of gpu[1-2] could not run it'
expect 2 "${clush[@]}" --nodes gpu1 --engine-option=--no-such-option -- doctor
says 'clush failed'
