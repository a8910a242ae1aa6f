#!/usr/bin/env bash
# A wheel's tags are accepted exactly where `packaging`, the library that pip asks, accepts them.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../python.sh
source "$repository/tests/e2e/python.sh"

python3 -m venv ~/venv
~/venv/bin/pip install --quiet 'packaging==26.4'

# Makes empty wheels with random tags, and prints those that the Python of that version takes.
cat >~/oracle.py <<'END'
import os, platform, random, sys, zipfile
from packaging import tags, utils

version = sys.argv[1]
minor = int(version[2:].rstrip("t"))
own = f"cp3{minor}" + ("t" if version.endswith("t") else "m" if minor < 8 else "")
supported = {*tags.cpython_tags((3, minor), [own]), *tags.compatible_tags((3, minor), f"cp3{minor}")}

cpu = platform.machine()
glibc = int(os.confstr("CS_GNU_LIBC_VERSION").split(".")[1])
near = [1, 2, minor - 1, minor, minor, minor + 1]
fields = [
    ["py2", "py3", "cp3", "cp27", "pp310", f"CP3{minor}"] + [f"{kind}3{n}" for kind in ("cp", "cp", "py") for n in near],
    ["none", "none", "abi3", "abi3", "abi3t", "abi3t", own, own, f"cp3{minor + 1}"]
    + [f"cp3{minor}{flags}" for flags in ("", "t", "m", "d")],
    ["any", "any", "win_amd64", "linux_armv7l", "manylinux_2_17_s390x"]
    + [f"{system}_{cpu}" for system in ("linux", "manylinux1", "manylinux2010", "manylinux2014", "musllinux_1_2", "macosx_11_0", "manylinux_3_0")]
    + [f"manylinux_2_{n}_{cpu}" for n in (4, 5, 17, glibc, glibc + 1, glibc + 3)],
]
random.seed(version)
for number in range(200):
    chosen = [".".join(random.sample(field, random.choice([1, 1, 2, 3]))) for field in fields]
    name = f"kit{number}-1-{'-'.join(chosen)}.whl"
    with zipfile.ZipFile(name, "w") as wheel:
        wheel.writestr("kit.py", "")
    if supported & utils.parse_wheel_filename(name)[3]:
        print(name)
END

for version in 3.7 3.11 3.13t 3.15 3.15t; do
  next_project
  ~/venv/bin/python ~/oracle.py $version | sort >~/accepted
  (($(wc -l <~/accepted) > 30)) || fail "the sample has too few wheels that fit"
  expect 1 underpin why --json --python "$(make_other_python $version)" -- *.whl
  json '.targets | length' 200
  jq --raw-output '.targets[] | select(.loads).path' "$stdout" | sort | diff ~/accepted -
done
