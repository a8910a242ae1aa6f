#!/usr/bin/env bash
# The example that scripts/demo repairs gives the transcript that the README shows.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

"$repository/examples/misspelt-variable/demo.sh" "$scratch/bin/underpin" >"$stdout" 2>&1
same "$(sed "1d; s/$(uname -m)-linux/x86_64-linux/g" "$stdout")" "$(sed -n '/^\$ \. \.\/env\.sh$/,/^```$/p' "$repository/README.md" | sed '$d')"
