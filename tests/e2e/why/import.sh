#!/usr/bin/env bash
# An import is followed to its extension modules, and ends as it does in Python.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"
# shellcheck source=../python.sh
source "$repository/tests/e2e/python.sh"

python3 -m venv --without-pip ~/venv
site=$(echo ~/venv/lib/python3*/site-packages)
python=~/venv/bin/python
imports() {
  expect 0 "$python" -B -c "import $1"
  expect 0 underpin why --json --python "$python" --import "$1"
}
import_fails() {
  expect 1 "$python" -B -c "import $1"
  expect 1 underpin why --json --python "$python" --import "$1"
  first_finding "$2" "$3"
}
# package NAME [GCC_ARGUMENT...]: its module _core calls f1, or else $needs.
package() {
  make_extension "$site/$1/_core.so" "$(calls "${needs:-f1}")" 1 "${@:2}"
  echo 'from ._core import value' >"$site/$1/__init__.py"
}

imports json,ssl,os.path,xml.etree.ElementTree
json '.findings | length' 0
import_fails absent python-module-missing absent

# The first copy of a soname serves every later module.
make_versioned "$site/early/libcxx.so.6" CXX_1
make_versioned "$site/late/libcxx.so.6" CXX_1 CXX_2
package early "$site/early/libcxx.so.6" -Wl,-rpath,\$ORIGIN
needs=f2 package late "$site/late/libcxx.so.6" -Wl,-rpath,\$ORIGIN
imports late,early
import_fails early,late symbol-version-missing CXX_2
says 'early/_core.so, and the whole process uses that copy'

# Python binds at once, so nothing is said of lazy binding.
package unlinked
import_fails unlinked undefined-symbol f1
never_says lazy
printf 'try:\n  import unlinked\nexcept ImportError:\n  pass\n' >"$site/lenient.py"
imports lenient
json '.findings[0].severity' warning

# A package may open its own libraries first, which is said to be an assumption.
make_library "$site/opener/lib/libown.so" 'int f1(void) { return 0; }'
package opener "$site/opener/lib/libown.so"
import_fails opener missing-library libown.so
says "'-Wl,-rpath,\$ORIGIN/lib'"
sed -i '1i import ctypes; ctypes.CDLL(__path__[0] + "/lib/libown.so")' "$site/opener/__init__.py"
imports opener
json '.findings[0] | "\(.severity) \(.subject)"' 'note libown.so'

# That is not assumed where another copy of the library has won.
make_library ~/stale/libown.so ''
echo 'import ctypes; ctypes.CDLL("libm.so.6"); from . import _core' >"$site/opener/__init__.py"
LD_LIBRARY_PATH=~/stale import_fails opener undefined-symbol f1
says 'opener/lib/libown.so has the symbol'

printf '%s\n' 'import os, sys' 'if os.name == "nt":' '    sys.path.append("dlls")' 'import absent' >"$site/portable.py"
import_fails portable python-module-missing absent

# After a change to sys.path, a module without a file may still be found.
echo 'import sys; sys.path.append("vendor"); import vendored' >"$site/tinkerer.py"
expect 0 underpin why --json --python "$python" --import tinkerer
json '.findings[0] | "\(.severity) \(.code)"' 'warning python-module-missing'
printf 'try:\n  import tinkerer\nexcept ImportError:\n  pass\n' >"$site/lenient.py"
imports lenient
json '.findings | length' 0

# A handler runs when its `try` fails, and may find an extension in a folder that the package adds.
make_library ~/gone/libgone.so 'int gone;'
make_wrapped_package "$site/wrapped"
make_extension "$site/wrapped/native/_core.so" 'extern int gone;' gone ~/gone/libgone.so
import_fails wrapped missing-library libgone.so
LD_LIBRARY_PATH=~/gone imports wrapped
printf 'try:\n  import os\nexcept ImportError:\n  import wrapped\n' >"$site/spare.py"
imports spare
printf 'try:\n  import ujson\nexcept ImportError:\n  import simplejson\n' >"$site/neither.py"
expect 0 underpin why --json --python "$python" --import neither
json '.findings[0] | "\(.severity) \(.subject)"' 'warning simplejson'

# A package of the standard library may make its own submodule, as collections does from 3.13 on.
mkdir -p ~/bare/{bin,lib/python3.13t/made}
cp "$(realpath "$python")" ~/bare/bin/python3.13
touch ~/bare/lib/python3.13t/os.py
echo 'import sys; sys.modules["made.abc"] = sys; import made.abc' >~/bare/lib/python3.13t/made/__init__.py
expect 0 underpin why --json --python ~/bare/bin/python3.13 --import made
json '.findings | length' 0

touch zipped.py && zip -qm "$site/kit.egg" zipped.py
echo ./kit.egg >"$site/kit.pth"
echo 'import zipped' >"$site/user.py"
imports user
expect 2 underpin why --python "$python" --import zipped
says 'comes from a zip archive'

# A framework's extension finds its libraries only because they are loaded already.
make_library "$site/torch/lib/libc10.so" 'int f1(void) { return 0; }'
package torch "$site/torch/lib/libc10.so" -Wl,-rpath,\$ORIGIN/lib
make_extension custom_op.so '' 1 "$site/torch/lib/libc10.so"
imports torch,custom_op
import_fails custom_op missing-library libc10.so
json '.findings[0].remedies[0].summary' 'import torch first, which loads it'

mv "$site"/early/_core{,.cpython-35m-x86_64-linux-gnu}.so
import_fails early python-version-mismatch 3.5

mkdir late
cp "$site/late/__init__.py" late
import_fails late source-tree-shadows-package late

# What stands in the `else` of a package's own build flag surely runs.
package numeric
printf 'try:\n  __NUM_SETUP__\nexcept NameError:\n  __NUM_SETUP__ = False\n' >"$site/numeric/__init__.py"
printf 'if __NUM_SETUP__:\n  import absent\nelse:\n  from . import _core\n' >>"$site/numeric/__init__.py"
import_fails numeric undefined-symbol f1

# A framework's libraries serve only what is linked to them, unless it makes them global.
echo 'import ctypes; ctypes.CDLL("libm.so.6"); from . import _core' >"$site/torch/__init__.py"
import_fails torch,unlinked undefined-symbol f1
says 'libc10.so defines it and is loaded'
sed -i '1i import os, sys; sys.setdlopenflags(os.RTLD_GLOBAL | os.RTLD_NOW)' "$site/torch/__init__.py"
imports torch,unlinked

# What is installed for another Python is no checkout.
other=~/other/lib/python3.5/site-packages
mkdir -p "$other"
cp -r "$site/torch" "$other"
mv "$other"/torch/_core{,.cpython-35m-x86_64-linux-gnu}.so
PYTHONPATH=$other import_fails torch python-version-mismatch 3.5
says "remove $other from Python's path"

mkdir -p "$site/tools/_vendor"
touch "$site/tools/_vendor/helper.py"
echo 'import sys; sys.path.append(__path__[0] + "/_vendor"); import helper' >"$site/tools/__init__.py"
imports tools
json '.findings | length' 0

# A script that bears a package's name is imported in its place.
touch tools.py
imports tools
json '.findings[0] | "\(.severity) \(.summary)"' 'warning tools.py hides the installed tools'
import_fails tools._vendor source-tree-shadows-package tools
json '.findings | length' 1

# A package that opens libraries by code may open one that lacks a symbol.
make_library "$site/vision/_ops.so" 'int f9(void); int op(void) { return f9(); }'
printf 'import ctypes\ndef load(): ctypes.CDLL(__path__[0] + "/_ops.so")\nload()\n' >"$site/vision/__init__.py"
expect 1 "$python" -B -c 'import vision'
expect 0 underpin why --json --python "$python" --import vision
json '.findings[0] | "\(.severity) \(.code) \(.subject)"' 'warning undefined-symbol f9'
make_library "$site/vision/_ops.so" 'int op(void) { return 0; }'
make_library "$site/vision/optional.so" 'extern int gone; int* p = &gone;' ~/gone/libgone.so
imports vision
json '.findings | length' 0

# Python 3.15 has more endings for the stable ABI, another entry point, and .start files.
multiarch=$(gcc -print-multiarch)
for version in 3.14 3.15 3.15t; do
  other=$(make_other_python $version)
  packages=~/python$version/lib/python$version/site-packages
  make_library "$packages/plain.abi3.so" 'void PyInit_plain(void) {}'
  make_library "$packages/tagged.abi3-$multiarch.so" 'void PyInit_tagged(void) {}'
  make_library "$packages/free.abi3t.so" 'void PyModExport_free(void) {}'
  make_library "$packages/export.so" 'void PyModExport_export(void) {}'
  echo "MAPPING = {'started': '$site/zipped'}" >"$packages/_editable.py"
  printf '\xef\xbb\xbf_editable:install' >"$packages/kit.start"
  touch "$site/zipped.py"
  underpin why --json --python "$other" --import plain,tagged,free,export,started >"$stdout" || true
  echo "$version $(jq --raw-output '[.targets[] | select(.loads).module] | join(" ")' "$stdout")"
done >~/loaded
same "$(<~/loaded)" '3.14 plain
3.15 plain tagged free export started
3.15t free export started'
says 'is built for Python 3, with the GIL'
