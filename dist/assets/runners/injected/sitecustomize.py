"""Makes Python import a scratch copy of the project in place of the checkout.

Python runs `sitecustomize` once it has read the .pth files, which is where an editable install names the checkout.
So this works for whichever interpreter the command turns out to start.
"""

import os
import sys


def _redirect():
    checkout, copy = os.environ.get("HINDSIGHT_CHECKOUT"), os.environ.get("HINDSIGHT_COPY")
    if not checkout or not copy:
        return

    def moved(path):
        real = os.path.realpath(path) if os.path.isabs(path) else ""
        inside = os.path.normcase(real + os.sep).startswith(os.path.normcase(checkout + os.sep))
        installed = "site-packages" in real or (real + os.sep).startswith(os.path.realpath(sys.base_prefix) + os.sep + "lib")
        return copy + real[len(checkout):] if inside and not installed else path

    sys.path[:] = map(moved, sys.path)
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            tables = [getattr(module, "MAPPING", {}), getattr(module, "NAMESPACES", {})]
        elif name == "editables.redirector":
            tables = [module.RedirectingFinder._redirections]
        else:
            continue
        for table in tables:
            for key, value in table.items():
                table[key] = moved(value) if isinstance(value, str) else [moved(path) for path in value]


def _run_the_hidden_sitecustomize():
    from importlib.machinery import PathFinder

    here = os.path.dirname(__file__)
    later = sys.path[sys.path.index(here) + 1:] if here in sys.path else []
    spec = PathFinder.find_spec("sitecustomize", [path for path in later if path != here])
    if spec and spec.loader:
        module = type(sys)("sitecustomize")
        module.__file__ = spec.origin
        spec.loader.exec_module(module)


_redirect()
_run_the_hidden_sitecustomize()
