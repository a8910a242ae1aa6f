#!/usr/bin/env bash
# Run by ../aarch64.sh: pip and dpkg for arm64 take the packages, which then repair the example.
# shellcheck source=../../e2e/lib.sh
source "$(dirname "$0")/../../e2e/lib.sh"

repairs_example() {
  expect 0 "$repository/examples/misspelt-variable/demo.sh" "$1"
  says 'proved: '
}

expect 0 python3 -m pip install --no-index --target site /given/*.whl
repairs_example site/bin/underpin

expect 0 env PATH="$callers_path" dpkg --install /given/underpin_*_arm64.deb
repairs_example /usr/bin/underpin
expect 0 env PATH="$callers_path" dpkg --remove underpin
