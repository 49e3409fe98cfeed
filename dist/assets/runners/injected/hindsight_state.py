"""For hindsight_reach.py: what one test file leaves in the project's modules, another may use without computing it.

So a test file that names a variable inherits all that was reached by the files which changed that variable before.
"""

import functools
import types

from hindsight_files import is_own_class, module_file

# Types are compared by identity, since a metaclass may define `==`.
CONTAINERS = set(map(id, (list, set, frozenset, tuple)))
MUTABLE = set(map(id, (dict, list, set)))
LRU_CACHE = type(functools.lru_cache(len))
# From a module to a class or an object, to its attribute, and to what that holds.
DEPTH = 3
# A larger dict is a table, and no namespace.
FEW_ENTRIES = 20


def state_of(namespace):
    """Each variable's name and holder, with what it holds. It keeps nothing alive, and runs no code."""
    state = set()

    def visit(holder, name, value, depth):
        kind = type(value)
        if kind is types.ModuleType:
            return
        state.add((name, holder, id(value), size_of(name, value, kind)))
        if depth > 1:
            for inner_name, inner in variables_in(value, kind):
                visit(id(value), inner_name or name, inner, depth - 1)

    for name, value in list(namespace.items()):
        if is_variable(name):
            visit(0, name, value, DEPTH)
    return state


def is_variable(name):
    return type(name) is str and not name.startswith("__")


def size_of(name, value, kind):
    if issubclass(kind, dict):
        return hash(tuple(map(id, list(dict.values(value)))))
    # One that is a decorator counts for every test already.
    if kind is LRU_CACHE and getattr(value, "__name__", None) != name:
        return value.cache_info().currsize
    return len(value) if id(kind) in CONTAINERS else None


def variables_in(value, kind):
    """What has no name of its own, such as a default argument, goes by that of its holder."""
    try:
        if kind is dict:
            return [(None, inner) for inner in list(value.values())] if len(value) <= FEW_ENTRIES else []
        if kind is types.FunctionType:
            cells = zip(value.__code__.co_freevars, value.__closure__ or ())
            defaults = [(None, default) for default in value.__defaults__ or () if id(type(default)) in MUTABLE]
            return [*((name, cell.cell_contents) for name, cell in cells), *defaults, *value.__dict__.items()]
        if issubclass(kind, type):
            attributes = type.__getattribute__(value, "__dict__") if is_own_class(value) else {}
        else:
            attributes = object.__getattribute__(value, "__dict__") if is_own_class(kind) else {}
        return [(name, inner) for name, inner in list(attributes.items()) if is_variable(name)]
    except Exception:
        # An empty cell, or an object with slots.
        return []


def merge(record, other, without):
    for path, names in list(other["executed"].items()):
        if path != without:
            record["executed"].setdefault(path, set()).update(names)
    for kind in ("read", "listed", "checked"):
        record[kind] |= other[kind]
    if other.get("opaque"):
        record["opaque"] = True


def guarded(method):
    """A fault here must not reach the tests. It leaves unknown what they inherit."""

    def run(self, *args):
        try:
            method(self, *args)
        except Exception:
            self.has_failed = True

    return run


class SharedState:
    def __init__(self):
        self.has_failed = False
        # For each variable's name, a record of all that its value may come from.
        self.sources = {}
        # By a namespace's id. Taken between test files where possible, since tests patch variables for a while.
        self.states = {}
        self.running = set()
        self.touched = {}
        self.named = set()

    @guarded
    def note_call(self, frame, is_for_one_file):
        code, own = frame.f_code, frame.f_globals
        self.named.update(code.co_names, code.co_freevars, (code.co_name,))
        if not is_for_one_file:
            self.touched[id(own)] = own
        elif id(own) not in self.running:
            self.running.add(id(own))
            imported = [vars(one) for one in list(own.values()) if type(one) is types.ModuleType and module_file(one)]
            for namespace in (own, *imported):
                self.touched[id(namespace)] = namespace
                if id(namespace) not in self.states:
                    self.states[id(namespace)] = state_of(namespace)

    def settle(self, record):
        """Call it when the test file of `record` stops running."""
        self._settle(record)
        if self.has_failed:
            record["opaque"] = True

    @guarded
    def _settle(self, record):
        touched, named = self.touched, self.named
        self.running, self.touched, self.named = set(), {}, set()
        for name in named & self.sources.keys():
            merge(record, self.sources[name], None)
        changed = set()
        for key, namespace in list(touched.items()):
            state = state_of(namespace)
            changed.update(name for name, *_ in state - self.states.get(key, state))
            self.states[key] = state
        # What ran for no file in particular counts for all of them already.
        for name in changed if record["test"] else ():
            empty = {"executed": {}, "read": set(), "listed": set(), "checked": set()}
            merge(self.sources.setdefault(name, empty), record, record["test"])
