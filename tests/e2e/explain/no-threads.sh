#!/usr/bin/env bash
# A machine that refuses threads gets the same answer.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

seq --format "a.cc:(.text+0x10): undefined reference to \`f%.0f(int)'" 100000 >link.log
expect 1 underpin explain --json --log-only link.log
first_finding undefined-reference 'f1(int)'
cp "$stdout" with-threads

# A thread's stack is as large as this limit, and no machine has that many addresses.
prlimit --stack=$((1 << 50)): true || skip "the limit of the stack cannot be raised"
expect 1 prlimit --stack=$((1 << 50)): underpin explain --json --log-only link.log
cmp with-threads "$stdout"
