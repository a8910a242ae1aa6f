#!/usr/bin/env bash
# On a terminal the command keeps colours, size, input and keys.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../terminal.sh
source "$repository/tests/e2e/terminal.sh"

echo '#include <absent.h>' >a.c
type_line 'underpin run -- gcc -c a.c'
shows $'\e\\[31mfatal error'
shows $'\e\\[31merror\\[missing-header\\].*cannot find absent.h'

type_line 'clear; NO_COLOR=1 underpin run -- false'
shows '^error\[undetermined\]: the command'

type_line $'clear; underpin run -- sh -c \'printf "10%%\\r99%%\\n"; stty size <&1; read -r x; echo "read $x"\''
shows '^99%'
shows '^100 200'
type_line answer
shows '^read answer'

type_line $'clear; underpin run -- sh -c \'trap "stty size <&1" WINCH; echo up; while :; do sleep 0.1; done\''
shows '^up'
terminal resize-window -x 150 -y 90
shows '^90 150'
terminal send-keys C-z
shows Stopped
type_line 'clear; echo resumed; fg'
shows '^underpin run'
terminal send-keys C-c
shows '^\$ *$'
type_line 'echo "status $?"'
shows '^status 130'
