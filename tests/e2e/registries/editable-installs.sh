#!/usr/bin/env bash
# An import through the hook of a real editable install ends as it does in Python.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

python3 -m venv ~/venv
PATH=~/venv/bin:$PATH
pip install --quiet scikit-build-core==1.2.1 meson-python==0.22.1 meson==1.13.1 setuptools==84.2.1 \
  hatchling==1.33.0 editables==0.6

# new_project NAME BACKEND: the package NAME, which imports its extension _core, in a flat layout.
new_project() {
  mkdir -p "$1/$1/parts"
  echo 'from . import _core, parts' >"$1/$1/__init__.py"
  touch "$1/$1/parts/__init__.py"
  printf '[build-system]\nrequires = []\nbuild-backend = "%s"\n[project]\nname = "%s"\nversion = "1"\n' \
    "$2" "$1" >"$1/pyproject.toml"
  echo '#include <Python.h>
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_core", NULL, -1};
    PyMODINIT_FUNC PyInit__core(void) { return PyModule_Create(&definition); }' >"$1/core.c"
}
new_project skb scikit_build_core.build
cat >skb/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(skb C)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
python_add_library(_core MODULE WITH_SOABI core.c)
install(TARGETS _core DESTINATION skb)
END
new_project mes mesonpy
cat >mes/meson.build <<'END'
project('mes', 'c')
python = import('python').find_installation(pure: false)
python.extension_module('_core', 'core.c', subdir: 'mes', install: true)
python.install_sources('mes/__init__.py', subdir: 'mes')
install_subdir('mes/parts', install_dir: python.get_install_dir() / 'mes', exclude_files: 'draft.py')
END
touch mes/mes/unlisted.py mes/mes/parts/{draft,done}.py
new_project stp setuptools.build_meta
cat >stp/setup.py <<'END'
from setuptools import Extension, setup
setup(packages=["acme.stp", "acme.stp.parts"], package_dir={"acme.stp": "stp"},
      ext_modules=[Extension("acme.stp._core", ["core.c"])])
END
new_project hat hatchling.build
echo 'from . import parts' >hat/hat/__init__.py
printf '[tool.hatch.build]\ndev-mode-exact = true\n' >>hat/pyproject.toml
pip install --quiet --no-build-isolation -e ./skb -e ./mes -e ./stp -e ./hat
projects=$PWD

# agree STATUS MODULE
agree() {
  expect "$1" python -B -c "import $2"
  expect "$1" underpin why --json --python python --import "$2"
  (($1 != 0)) || json '.findings | length' 0
}
next_project
for package in skb mes acme.stp; do
  agree 0 $package
  json '.targets[0].libraries[0].name | startswith("_core.")' true
done
agree 0 hat.parts
agree 0 mes.parts.done
for module in mes.unlisted mes.parts.draft skb.absent acme.absent; do
  expect 1 python -B -c "import $module"
  underpin why --json --python python --import $module >"$stdout" || true
  json '.findings[0] | "\(.code) \(.subject)"' "python-module-missing $module"
done

# These hooks come before the working directory, so the checkout hides nothing.
for package in skb mes; do
  cd "$projects/$package"
  agree 0 $package
done

rm ~/venv/lib/python3*/site-packages/skb/_core.*
agree 1 skb
first_finding python-module-missing skb._core

# Meson's hook builds what is missing, as long as it has its build folder.
rm build/*/_core.*.so
expect 0 underpin why --python python --import mes
expect 0 python -B -c 'import mes'
rm -r build
agree 1 mes
json '.findings[0].code' stale-build-cache
