"""For hindsight_reach.py: which files are the project's, and who looks for them."""

import functools
import os
import pathlib
import re
import sys
import threading

ROOT = os.environ.get("HINDSIGHT_REACH_ROOT")
INSTALLED = re.compile(r"[\\/](?:site|dist)-packages[\\/]|[\\/]__pycache__(?:[\\/]|$)")

paths = {}
# The threads in which `project_file` itself is looking.
resolving = set()


def project_file(name):
    if name not in paths:
        resolving.add(threading.get_ident())
        try:
            path = os.path.realpath(name)
        finally:
            resolving.discard(threading.get_ident())
        is_own = (path + os.sep).startswith(ROOT) and not INSTALLED.search(path) and not name.startswith("<")
        paths[name] = path if is_own else None
    return paths[name]


class Watched:
    """Like the built-in function that it stands for, it is not bound when a class holds it."""

    def __init__(self, function, observe):
        functools.update_wrapper(self, function)
        self.observe = observe

    def __call__(self, *args, **kwargs):
        __tracebackhide__ = True
        try:
            path = threading.get_ident() not in resolving and project_file(os.path.abspath(os.fsdecode(args[0])))
            if path:
                self.observe(path, sys._getframe(1))
        except Exception:
            # It is a file descriptor, or the function itself will say what is wrong.
            pass
        return self.__wrapped__(*args, **kwargs)


def watch_checks(observe):
    """These functions raise no audit event, so they are wrapped. `observe` gets the path and the caller's frame."""
    # Windows has built-in functions in `os.path`, and up to Python 3.10 pathlib holds its own references.
    for owner in (os, os.path, getattr(pathlib, "_NormalAccessor", None)):
        for name in ("stat", "lstat", "access", "exists", "lexists", "isfile", "isdir", "islink"):
            function = getattr(owner, name, None)
            if not isinstance(function, type(len)):
                continue
            watched = Watched(function, observe)
            setattr(owner, name, watched)
            for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks, os.supports_effective_ids):
                if function in able:
                    able.add(watched)
