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

# Python imports one module of this name, so the one that this file hides is imported here.
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]
this_module = sys.modules.pop(__name__)
try:
    importlib.import_module(__name__)
except ImportError:
    sys.modules[__name__] = this_module
