"""For hindsight_reach.py. The functions that look for a file raise no audit event, so they are wrapped."""

import functools
import os
import pathlib
import sys


class Watched:
    """Like the built-in function that it stands for, it is not bound when a class holds it."""

    def __init__(self, function, observe):
        functools.update_wrapper(self, function)
        self.observe = observe

    def __call__(self, *args, **kwargs):
        __tracebackhide__ = True
        try:
            self.observe(args[0], sys._getframe(1))
        except Exception:
            # It is a file descriptor, or the function itself will say what is wrong.
            pass
        return self.__wrapped__(*args, **kwargs)


def watch_checks(observe):
    """`observe` gets the path and the caller's frame."""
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
