# Sourced after lib.sh by tests of Python extension modules.
# shellcheck shell=bash

# make_extension FILE C_DECLARATIONS C_EXPRESSION [GCC_ARGUMENT...]
# The module's attribute `value` is the integer expression.
make_extension() {
  local name includes
  name=$(basename "$1")
  name=${name%%.*}
  read -ra includes < <(python3-config --includes)
  make_library "$1" "#include <Python.h>
    $2
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, \"$name\", NULL, -1};
    PyMODINIT_FUNC PyInit_$name(void) {
      PyObject* module = PyModule_Create(&definition);
      PyModule_AddIntConstant(module, \"value\", $3);
      return module;
    }" "${includes[@]}" "${@:4}"
}

# make_wrapped_package FOLDER: a package that looks for its module _core under two names, so that a
# failure to load FOLDER/native/_core.so shows as a double traceback.
make_wrapped_package() {
  mkdir -p "$1"
  cat >"$1/__init__.py" <<'END'
import os, sys
sys.path.append(os.path.join(os.path.dirname(__file__), "native"))
try:
    from ._core import value
except ImportError:
    from _core import value
END
}

# make_other_python VERSION: prints the path of a Python whose files say that it is 3.13t or the like.
make_other_python() {
  local prefix=~/python$1
  mkdir -p "$prefix"/{bin,"lib/python$1/site-packages"}
  cp "$(realpath /usr/bin/python3)" "$prefix/bin/python$1"
  touch "$prefix/lib/python$1/os.py"
  echo "$prefix/bin/python$1"
}
