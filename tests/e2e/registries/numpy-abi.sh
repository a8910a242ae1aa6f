#!/usr/bin/env bash
# A real wheel for NumPy 1 beside the real NumPy 2: the small package changes, and NumPy stays.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

python3 -m venv --without-pip venv
printf '%s\n' /usr/share/python-wheels/pip-*.whl >"$(echo venv/lib/python3*/site-packages)/pip.pth"
PATH=$PWD/venv/bin:$PATH
python -m pip install --quiet --no-compile --only-binary :all: numpy==2.2.6 bottleneck==1.3.7

expect 1 python -c 'import bottleneck'
expect 1 underpin why --json --import bottleneck
json '.findings[0].summary' 'Bottleneck 1.3.7 was built for NumPy 1, and NumPy 2.2.6 is installed'
repairs framework-version-mismatch python -c 'import bottleneck'
json '[.repairs[].packages[].name | ascii_downcase] | join(" ")' bottleneck
