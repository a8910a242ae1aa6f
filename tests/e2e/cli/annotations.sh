#!/usr/bin/env bash
# Under GitHub Actions a finding is an annotation too, and a log's text cannot add another.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

printf 'ok\na.c:1:10: fatal error: 100%%0A.h: No such file or directory\n' >'a,b:c.log'
expect 1 underpin explain --log-only 'a,b:c.log'
never_says '::error'

export GITHUB_ACTIONS=true
expect 1 underpin explain --json --log-only 'a,b:c.log'
json '.findings | length' 1
says '::error title=underpin%3A missing-header,file=a%2Cb%3Ac.log,line=2::the compiler cannot find 100%250A.h'
same "$(wc -l <"$stderr")" 1

expect 1 underpin fix --json -- sh -c 'echo "No space left on device" >&2; false'
same "$(grep -c '^::error' "$stderr")" 1
