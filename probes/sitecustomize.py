"""Gives the modules of a prefix to the Python that would see them if they were installed.

This file lies in PREFIX/underpin/python, which is on PYTHONPATH. The modules themselves are not:
there they would come before the modules of every Python, also in a virtual environment.
"""

import importlib
import os
import site
import sys

here = os.path.dirname(os.path.abspath(__file__))
prefix = os.path.dirname(os.path.dirname(here))
for folder in getattr(site, "getsitepackages", list)():
    if os.path.isdir(prefix + folder):
        site.addsitedir(prefix + folder)

# A layer of packages comes just before the folder that it lies over, for a Python that has that.
own = os.path.dirname(here)
if os.path.isfile(os.path.join(own, "over")):
    with open(os.path.join(own, "over"), "rb") as note:
        below = os.path.realpath(os.fsdecode(note.read()))
    real_folders = [os.path.realpath(entry) for entry in sys.path]
    if below in real_folders:
        sys.path.insert(real_folders.index(below), os.path.join(own, "site-packages"))

# Python imports one module of this name, so the one that this file hides is imported here.
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]
this_module = sys.modules.pop(__name__)
try:
    importlib.import_module(__name__)
except ImportError:
    sys.modules[__name__] = this_module
