#!/usr/bin/env bash
# A packaged script finds its interpreter, its data and its modules, and no virtual environment does.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

stage usr/lib/python3/dist-packages/widgetgen/__init__.py 'greeting = "generated"'
stage usr/bin/widgetgen '#!/usr/bin/python3
import widgetgen
print(widgetgen.greeting)'
chmod +x "$staging/usr/bin/widgetgen"
make_deb widget-tools

expect 0 underpin fix --yes -- widgetgen
same "$(cat "$stdout")" generated
python3 -m venv --without-pip ~/venv
expect 1 underpin exec -- ~/venv/bin/python -c 'import widgetgen'
says "No module named 'widgetgen'"

stage usr/share/gadget-1.2/greeting made
stage usr/bin/gadget-1.2 '#!/usr/bin/gadget-shell
cat /usr/share/gadget-1.2/greeting'
cp /bin/dash "$staging/usr/bin/gadget-shell"
chmod +x "$staging/usr/bin/gadget-1.2"
make_deb gadget
expect 0 underpin fix --yes -- gadget-1.2
same "$(cat "$stdout")" made
