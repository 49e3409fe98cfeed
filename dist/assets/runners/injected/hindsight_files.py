"""For hindsight_reach.py: which files and functions are the project's, and who looks for a file or calls a server."""

import functools
import importlib
import os
import pathlib
import re
import sys
import threading
import weakref

ROOT = os.environ.get("HINDSIGHT_REACH_ROOT")
INSTALLED = re.compile(r"[\\/](?:site|dist)-packages[\\/]|[\\/]__pycache__(?:[\\/]|$)")
# Of databases, caches and queues, which run none of the project's code.
SERVICE_PORTS = {1433, 1521, 3306, 5432, 5672, 6379, 9042, 9092, 9200, 11211, 27017}

own_servers = weakref.WeakSet()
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


def name_of(code):
    return getattr(code, "co_qualname", code.co_name).replace(".<locals>", "")


def functions_in(code):
    for inner in code.co_consts:
        if isinstance(inner, type(code)):
            yield name_of(inner)
            yield from functions_in(inner)


def module_file(module):
    """A test may have set `__file__` to anything."""
    name = getattr(module, "__dict__", {}).get("__file__")
    return project_file(str(name)) if isinstance(name, (str, pathlib.PurePath)) and name else None


def is_own_class(kind):
    return module_file(sys.modules.get(type.__getattribute__(kind, "__module__"))) is not None


def is_outside_call(event, socket, address):
    """Whether it connects to a server in another process, which may run any of the project's code."""
    if event == "socket.bind":
        if hasattr(socket, "__weakref__"):
            own_servers.add(socket)
        return False
    place = place_of(address)
    own = [place_of(server.getsockname()) for server in list(own_servers) if server.fileno() >= 0]
    return place not in SERVICE_PORTS and place not in own


def place_of(address):
    return address[1] if isinstance(address, tuple) else address


def watch_imports(observe):
    """A module that is loaded already runs no code, and no import statement names one that is asked for in this way."""
    import_module = importlib.import_module

    @functools.wraps(import_module)
    def watched(*args, **kwargs):
        __tracebackhide__ = True
        module = import_module(*args, **kwargs)
        if module_file(module):
            observe(module_file(module))
        return module

    importlib.import_module = watched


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
