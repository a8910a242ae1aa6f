#!/usr/bin/env bash
# A crash of unknown cause comes with the command that shows where it happens.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

ulimit -c 0
printf '#!/usr/bin/env python3\nimport ctypes\nctypes.string_at(0)\n' >crash.py
chmod +x crash.py
advises() { json '.findings[0].remedies[0].command' "$1"; }

# The advice, as it is printed, makes Python name the line.
shows_the_line() {
  expect 139 sh -c "$(jq --raw-output '.findings[0].remedies[0].command' "$stdout")"
  says 'crash.py", line 3'
}

expect 139 underpin run --json -- python3 crash.py
advises 'python3 -X faulthandler crash.py'
shows_the_line
expect 139 underpin run --json -- ./crash.py
advises 'env PYTHONFAULTHANDLER=1 ./crash.py'
shows_the_line
expect 139 underpin run --json -- sh -c 'python3 crash.py; exit $?'
shows_the_line
expect 134 underpin run --json -- python3 -c 'import os; os.abort()'
advises "python3 -X faulthandler -c 'import os; os.abort()'"
expect 1 underpin fix --yes -- python3 crash.py
says 'python3 -X faulthandler crash.py'

# Where faulthandler has answered already, or there is no Python, the next step is a debugger.
expect 139 underpin run --json -- python3 -X faulthandler crash.py
advises 'gdb -batch -ex run -ex backtrace --args python3 -X faulthandler crash.py'
make_program native 'int main() { return *(volatile int*)0; }'
expect 139 underpin run --json -- ./native
advises 'gdb -batch -ex run -ex backtrace --args ./native'
never_says faulthandler

for log in $'$ python train.py\nSegmentation fault (core dumped)' \
  'run.sh: line 3:  1234 Aborted                 (core dumped) python3 train.py'; do
  expect 1 underpin explain --json <<<"$log"
  advises 'python -X faulthandler SCRIPT'
done
expect 1 underpin explain --json <<<'Segmentation fault (core dumped)'
advises 'gdb -batch -ex run -ex backtrace --args COMMAND'
says 'for Python, use `python -X faulthandler`'

expect 3 underpin run -- python3 -c 'raise SystemExit(3)'
never_says faulthandler
