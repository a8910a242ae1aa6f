#!/usr/bin/env bash
# A build that looks only under /usr sees the prefix there, as the last resort.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

unshare --map-root-user --mount true || skip "user namespaces are not allowed"
make_widget_debs
make_widget_project
cat >configure <<'END'
#!/bin/sh
test -e /usr/include/widget/widget.h || { echo 'configure: error: cannot find widget/widget.h'; exit 1; }
END
chmod +x configure

without_namespaces() {
  unshare --map-root-user sh -c 'echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"' sh "$@"
}
expect 1 without_namespaces underpin fix --yes -- ./configure
says 'that repair did not help'
never_says 'at /usr'
left_nothing

expect 0 underpin fix --yes --json -- sh -c './configure && make'
json '[.plans[] | test("show the project.s packages at /usr")]|tostring' '[false,true]'
expect 0 underpin exec -- ./configure
expect 0 underpin exec -- id -u
same "$(cat "$stdout")" "$(id -u)"
[[ ! -e /usr/include/widget ]] || fail "the machine's own /usr has changed"
expect 0 underpin env
says 'variables cannot show them there'

expect 0 without_namespaces underpin exec -- make -B
says 'this machine does not allow that'
says 'widget 42'

# A program from the prefix that has its data folder compiled in.
next_project
stage usr/share/gen/table 'data'
make_program "$staging/usr/bin/gen" '#include <stdio.h>
int main() { return fopen("/usr/share/gen/table", "r") ? 0 : (perror("gen: error: /usr/share/gen/table"), 1); }'
make_deb gen
repairs missing-tool gen
json '.repairs | length' 2

# The same, where it does not say what it lacks.
next_project
stage usr/share/mute/table 'data'
make_program "$staging/usr/bin/mute" '#include <stdio.h>
int main() { return !fopen("/usr/share/mute/table", "r"); }'
make_deb mute
repairs missing-tool mute
says 'a packaged program looked for /usr/share/mute/table'
