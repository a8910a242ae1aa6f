# Takes the user's PYTHONPATH, and tells of each further argument, a module or MODULE:DISTRIBUTION,
# whether this Python has it and in which version. Nothing that is asked about is imported. It runs
# on Python 2.7 and 3, so its types are in comments.
import sys

sys.path[:] = [folder for folder in sys.path if folder]  # the current folder may be anyone's

import os
import sysconfig

if sys.version_info[0] == 2:
    from pkgutil import find_loader as find_module
else:
    from importlib.util import find_spec as find_module


def is_installed(module):
    # type: (str) -> bool
    parts = module.split(".")
    if len(parts) > 1:
        return any(os.path.isdir(os.path.join(folder, *parts)) for folder in sys.path)
    return find_module(module) is not None


def is_listable(folder):
    # type: (str) -> bool
    return os.path.isdir(folder) and os.access(folder, os.R_OK)


def version_of(distribution):
    # type: (str) -> str
    prefix = distribution.lower().replace("-", "_") + "-"
    for folder in filter(is_listable, sys.path):
        for name in sorted(os.listdir(folder)):
            stem, extension = os.path.splitext(name.lower())
            if extension in (".dist-info", ".egg-info") and stem.startswith(prefix):
                return stem[len(prefix) :].split("-")[0]
    return ""


folders = {sysconfig.get_paths()["include"], sysconfig.get_config_var("INCLUDEPY") or ""}
for folder in folders:
    if folder and os.path.isfile(os.path.join(folder, "Python.h")):
        print("headers " + folder)
# A project's folders may have been taken off PYTHONPATH. They come back now that all is imported.
sys.path[:0] = [folder for folder in sys.argv[1].split(":") if os.path.isabs(folder)]
for argument in sys.argv[2:]:
    module, _, distribution = argument.partition(":")
    if is_installed(module):
        print("module %s %s" % (module, version_of(distribution or module)))
