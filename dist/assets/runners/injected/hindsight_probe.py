"""A pytest plugin that reports what ran, and shuffles or narrows a run on request. It needs no other plugin.

Only a profiling run wraps anything, so the timed runs stay as the project has them.
"""

import hashlib
import inspect
import io
import json
import os
import pickle
import random
import sys
import threading
import time

import pytest

with open(os.environ["HINDSIGHT_PROBE"], encoding="utf-8") as file:
    REQUEST = json.load(file)
SLEEPS = {}
NOW = {"file": None, "fixture": None, "threads": threading.active_count()}


def in_project(path):
    path, root = os.path.realpath(str(path)), os.path.join(REQUEST["root"], "")
    if not path.startswith(root) or "site-packages" in path:
        return None
    return path[len(root):].replace(os.sep, "/")


def others_run():
    """Whether there is another thread, or a child process, that a sleep may be waiting for."""
    try:
        has_child = os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None
    except (AttributeError, OSError):
        has_child = False
    return has_child or threading.active_count() > NOW["threads"]


def note_sleep(wrapper, frame, seconds, is_async, concurrent):
    path = NOW["file"] and in_project(frame.f_code.co_filename)
    if not path:
        return
    alias = next((name for name, value in list(frame.f_globals.items()) if value is wrapper), None)
    site = SLEEPS.setdefault((path, frame.f_lineno, NOW["file"]), {
        "path": path, "line": frame.f_lineno, "testFile": NOW["file"], "fixture": NOW["fixture"], "seconds": 0,
        "target": frame.f_globals.get("__name__", "") + "." + alias if alias else "time.sleep",
        "isAsync": is_async, "concurrent": False,
    })
    site["seconds"] += seconds
    site["concurrent"] |= concurrent


class TimedSleep:
    """Not a function, which a class that holds it would turn into a method."""

    __name__ = "sleep"
    real = staticmethod(time.sleep)

    def __call__(self, seconds):
        # What the sleep waits for has ended by the time it is over.
        concurrent, start = others_run(), time.perf_counter()
        self.real(seconds)
        note_sleep(self, sys._getframe(1), time.perf_counter() - start, False, concurrent)


def wrap_sleeps():
    import asyncio

    real = asyncio.sleep

    async def sleep(delay, *args, **options):
        caller = sys._getframe(1)
        result = await real(delay, *args, **options)
        note_sleep(sleep, caller, delay, True, True)
        return result

    time.sleep, asyncio.sleep = TimedSleep(), sleep


def digest(value):
    """None where a change to the value would not show."""
    if value is None or isinstance(value, os.PathLike) or (isinstance(value, str) and os.path.exists(value)):
        return None
    try:
        buffer = io.BytesIO()
        pickler = pickle.Pickler(buffer)
        pickler.fast = True
        pickler.dump(value)
        return hashlib.sha256(buffer.getvalue()).digest()
    except Exception:
        return None


def shuffled(items, seed):
    """Modules and classes stay together. Order 2 is order 1 backwards, so every pair runs both ways round."""
    chance, keys = random.Random(max(seed, 2)), {}
    order = sorted(items, key=lambda item: [keys.setdefault(node.nodeid, chance.random()) for node in item.listchain()])
    return order[::-1] if seed == 2 else order


class OptionNames:
    """Stands in for pytest's parser, to learn which flags and settings belong to a plugin."""

    def __init__(self, plugin):
        self.names = []
        try:
            plugin.pytest_addoption(self)
        except Exception:
            pass

    def addoption(self, *names, **_):
        self.names += [name for name in names if isinstance(name, str)]

    _addoption = addoption

    def addini(self, name, *_, **__):
        self.names.append(name)

    def __getattr__(self, _):
        return lambda *_, **__: self


class Probe:
    def __init__(self, config):
        self.config, self.tests, self.collected, self.files = config, {}, [], {}
        self.fixtures, self.scopes, self.packages, self.markers = {}, {}, set(), set()
        self.watched, self.sharing, self.collection_seconds = {}, {}, 0

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self):
        start = time.perf_counter()
        yield
        self.collection_seconds = time.perf_counter() - start

    def pytest_collection_finish(self):
        # A test that starts pytest may give it a PYTHONPATH without this plugin.
        os.environ["PYTEST_ADDOPTS"] = os.environ.get("PYTEST_ADDOPTS", "").replace("-p " + __name__, "").strip()

    def pytest_itemcollected(self, item):
        self.collected.append(item.nodeid)

    def pytest_collectreport(self, report):
        if report.failed:
            self.tests[report.nodeid] = {"id": report.nodeid, "outcome": "failed", "phases": {}}

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items):
        yield
        if "only" in REQUEST:
            items[:] = [item for item in items if item.nodeid in REQUEST["only"]]
        if "leaveOut" in REQUEST:
            items[:] = [item for item in items if item.nodeid not in REQUEST["leaveOut"]]
        if "shuffle" in REQUEST:
            names = set(REQUEST.get("fixtures", ()))
            places = [at for at, item in enumerate(items) if not names or names & set(getattr(item, "fixturenames", ()))]
            for at, item in zip(places, shuffled([items[at] for at in places], REQUEST["shuffle"])):
                items[at] = item

    def pytest_runtest_logreport(self, report):
        test = self.tests.setdefault(report.nodeid, {"id": report.nodeid, "outcome": "passed", "phases": {}})
        test["phases"][report.when] = report.duration
        if report.failed or (report.skipped and test["outcome"] == "passed"):
            test["outcome"] = report.outcome

    def pytest_sessionfinish(self):
        report = {"tests": list(self.tests.values()), "collected": self.collected, "sharing": self.sharing}
        if REQUEST.get("profile"):
            report["profile"] = self.profile()
        with open(os.path.join(REQUEST["reports"], "%d.json" % os.getpid()), "w", encoding="utf-8") as file:
            json.dump(report, file)

    def profile(self):
        config, manager = self.config, self.config.pluginmanager
        return {
            "pytest": pytest.__version__, "python": sys.version.split()[0], "cpus": os.cpu_count() or 1,
            "distribution": config.hindsight_distribution,
            "configFile": config.inipath and (in_project(config.inipath) or ".."),
            "searchesEverywhere": not config.getini("testpaths")
                and [os.path.realpath(path) for path in config.args] == [REQUEST["root"]],
            "collectionSeconds": self.collection_seconds, "files": self.files, "markers": sorted(self.markers),
            "fixtures": list(self.fixtures.values()), "sleeps": list(SLEEPS.values()),
            "plugins": [{
                "name": manager.get_name(plugin) or "", "package": dist.project_name, "version": dist.version,
                "options": OptionNames(plugin).names,
                "gaveFixture": getattr(plugin, "__name__", "").split(".")[0] in self.packages,
            } for plugin, dist in manager.list_plugin_distinfo()],
        }


class Profiler:
    def __init__(self, probe):
        self.probe = probe

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item):
        NOW["file"] = in_project(getattr(item, "path", None) or item.fspath)
        self.probe.files[item.nodeid] = NOW["file"] or ""
        self.probe.markers.update(marker.name for marker in item.iter_markers())
        yield

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_setup(self):
        # A timeout plugin may have started a thread of its own by now.
        NOW["threads"] = 1 + sum("timeout" in thread.name for thread in threading.enumerate())
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        probe, name, function = self.probe, fixturedef.argname, inspect.unwrap(fixturedef.func)
        outer, NOW["fixture"], start = NOW["fixture"], name, time.perf_counter()
        outcome = yield
        seconds, NOW["fixture"] = time.perf_counter() - start, outer
        if name in REQUEST.get("fixtures", ()) and not outcome.excinfo:
            probe.watched[name] = outcome.get_result(), digest(outcome.get_result())
        probe.scopes[name] = fixturedef.scope
        probe.packages.add((getattr(function, "__module__", None) or "").split(".")[0])
        code = getattr(function, "__code__", None)
        path = code and in_project(code.co_filename)
        if path:
            probe.fixtures.setdefault((name, path, code.co_firstlineno), {
                "name": name, "path": path, "line": code.co_firstlineno, "scope": fixturedef.scope, "setups": [],
                "needs": {other: probe.scopes[other] for other in fixturedef.argnames if other in probe.scopes},
            })["setups"].append(seconds)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item):
        yield
        for name, (value, before) in self.probe.watched.items():
            if name in getattr(item, "fixturenames", ()) and self.probe.sharing.get(name) != "changed":
                self.probe.sharing[name] = "unknown" if not before else "read" if digest(value) == before else "changed"


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config):
    option = config.option
    parallel, mode = getattr(option, "numprocesses", None), getattr(option, "dist", "no")
    config.hindsight_distribution = "%s %s" % (parallel, "load" if mode == "no" else mode) if parallel else None
    if parallel and REQUEST.get("serial"):
        option.numprocesses, option.dist = 0, "no"
    yield


def pytest_configure(config):
    probe = Probe(config)
    if hasattr(config, "workerinput"):
        probe.pytest_sessionfinish = lambda: None
    config.pluginmanager.register(probe)
    if REQUEST.get("profile") or "fixtures" in REQUEST:
        config.pluginmanager.register(Profiler(probe))


if REQUEST.get("profile"):
    wrap_sleeps()
