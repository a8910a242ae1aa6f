#!/usr/bin/env bash
# A real wheel for NumPy 1 beside the real NumPy 2: the small package changes, and NumPy stays.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

python3 -m venv --without-pip venv
ln -s /usr/lib/python3/dist-packages/pip venv/lib/python3*/site-packages
PATH=$PWD/venv/bin:$PATH
python -m pip install --quiet --no-compile --only-binary :all: numpy==2.2.6 bottleneck==1.3.7 rustworkx==0.18.1

# Bindings for Rust have some of the same texts, and work with either NumPy.
expect 0 python -c 'import rustworkx'
expect 0 underpin why --import rustworkx

expect 1 python -c 'import bottleneck'
expect 1 underpin why --json --import bottleneck
json '.findings[0].summary' 'Bottleneck 1.3.7 was built for NumPy 1, but NumPy 2.2.6 is installed'
repairs framework-version-mismatch python -c 'import bottleneck'
json '[.repairs[].packages[].name | ascii_downcase] | join(" ")' bottleneck
