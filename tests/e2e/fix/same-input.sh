#!/usr/bin/env bash
# Each run reads the same standard input.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

make_library lib/libown.so.1 ''
make_program app 'int main() {}' lib/libown.so.1
seq 100000 >numbers

expect 0 underpin fix --yes -- sh -c 'wc -l && ./app' <numbers
same "$(xargs <"$stdout")" 100000
underpin undo
expect 0 underpin fix --yes -- sh -c 'wc -l && ./app' < <(cat numbers)
same "$(xargs <"$stdout")" 100000
underpin undo
expect 0 underpin fix --yes -- ./app < <(yes)
underpin undo
expect 1 underpin fix --yes -- sh -c 'wc -c && ./app' < <(head -c 70000000 /dev/zero)
says 'it read more than 64.0 MB from a pipe'
left_nothing

# What the command does not read is left for the caller, in a pipe and in a socket.
caller='underpin fix --yes -- sh -c "read -r line && echo \$line && ./app"; underpin undo >&2; cat'
expect 0 sh -c "$caller" < <(seq 3)
same "$(xargs <"$stdout")" '1 2 3'
expect 0 python3 -c 'import socket, subprocess, sys
ours, theirs = socket.socketpair()
ours.sendall(b"1\n2\n3\n")
ours.close()
subprocess.run(["sh", "-c", sys.argv[1]], stdin=theirs)' "$caller"
same "$(xargs <"$stdout")" '1 2 3'
