"""A pytest plugin that writes down which functions each test file executes and which of the project's files it reads.

See ../reach-records.ts for the format. Test files share one interpreter, so what runs only once counts for all of
them: the code that runs while a module is imported, a cached function, and a fixture that outlives a file.
"""

import json
import linecache
import os
import re
import sys
import threading

import pytest
from hindsight_files import ROOT, functions_in, is_outside_call, name_of, project_file, watch_checks, watch_imports
from hindsight_state import SharedState

FOLDER = os.environ.get("HINDSIGHT_REACH_FOLDER")
SHARED = ""
CACHED = re.compile(r"\s*@(?:\w+\.)*(?!cached_property)\w*(?:cache|memoi[sz]e)")
STARTS_PROCESS = {"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "os.forkpty"}
USES_SOCKET = {"socket.bind", "socket.connect"}
WATCHED = {"open", "os.listdir", "os.scandir", "sqlite3.connect", "_winapi.CreateProcess", *STARTS_PROCESS, *USES_SOCKET}
MONITORING = getattr(sys, "monitoring", None)
# The first ids are reserved for debuggers, coverage and profilers.
TOOL = 4

records = {}
current = SHARED
test_files = {}
runs_once = {}
libraries = set()
seen = set()
restarted = set()
shared_state = SharedState()


def record_of(test):
    if test not in records:
        records[test] = {"test": test, "executed": {}, "idle": {}, "read": set(), "listed": set(), "checked": set()}
    return records[test]


def is_run_once(code):
    path = project_file(code.co_filename)
    if path is None:
        return False
    if code.co_name == "<module>":
        return path != current
    key = (path, code.co_firstlineno)
    if key not in runs_once:
        runs_once[key] = False
        for line in linecache.getlines(path)[code.co_firstlineno - 1 :]:
            if not line.lstrip().startswith("@"):
                break
            runs_once[key] |= bool(CACHED.match(line))
    return runs_once[key]


def owner_of(frame):
    """The test file for which a frame runs."""
    while frame:
        if is_run_once(frame.f_code):
            return SHARED
        frame = frame.f_back
    return current


def forget_seen():
    seen.clear()
    if MONITORING:
        MONITORING.restart_events()


def note_call(frame):
    code = frame.f_code
    path = project_file(code.co_filename)
    if path is None:
        # multiprocessing starts a process this way without an audit event.
        if code.co_name == "spawnv_passfds":
            record_of(owner_of(frame))["opaque"] = True
        return
    if is_run_once(code) and (path, code.co_firstlineno) not in restarted:
        # What it calls must be seen again, to be counted for every test.
        restarted.add((path, code.co_firstlineno))
        forget_seen()
    if code.co_name == "<module>":
        record = record_of(current)
        record["idle"][path] = set(functions_in(code))
    else:
        record = record_of(owner_of(frame.f_back))
    record["executed"].setdefault(path, set()).add(name_of(code))
    shared_state.note_call(frame, record["test"] != SHARED and code.co_name != "<module>")
    if code.co_name != "<module>" and is_run_once(code):
        record_of(SHARED)["executed"].setdefault(path, set()).add(name_of(code))


def on_start(code, offset):
    note_call(sys._getframe(1))
    return MONITORING.DISABLE


def on_event(frame, event, argument):
    # This runs for every call, and reading `f_code` calls the audit hook, so libraries are ruled out first.
    file = frame.f_globals.get("__file__")
    if file in libraries or event != "call":
        return
    code = frame.f_code
    key = (code.co_filename, code.co_firstlineno, code.co_name)
    if key not in seen:
        note_call(frame)
        seen.add(key)
        if file == code.co_filename and project_file(file) is None and "multiprocessing" not in file:
            libraries.add(file)


def is_for_tests(frame):
    """False for what the import system, a library that is being imported, or pytest's own start does."""
    while frame:
        code = frame.f_code
        if code.co_name in ("_find_and_load", "is_run_once"):
            return False
        if project_file(code.co_filename):
            return True
        frame = frame.f_back
    return current != SHARED


def on_audit(event, arguments):
    if event not in WATCHED:
        return
    try:
        frame = sys._getframe(1)
        if event in STARTS_PROCESS or event in USES_SOCKET or event == "_winapi.CreateProcess":
            if (event not in USES_SOCKET or is_outside_call(event, *arguments)) and is_for_tests(frame):
                record_of(owner_of(frame))["opaque"] = True
        elif not isinstance(arguments[0], int):
            path = project_file(os.path.abspath(os.fsdecode(arguments[0] or ".")))
            if path and is_for_tests(frame):
                record_of(owner_of(frame))["listed" if event.startswith("os.") else "read"].add(path)
    except Exception:
        record_of(current)["opaque"] = True


def note_check(path, frame):
    if is_for_tests(frame):
        record_of(owner_of(frame))["checked"].add(path)


def note_import(path):
    record_of(current)["executed"].setdefault(path, set()).add("<module>")


def switch_to(test):
    global current
    previous, current = current, test
    if test != previous:
        shared_state.settle(record_of(previous))
        record_of(test)
        restarted.clear()
        forget_seen()
    return previous


def trace(kind=None):
    """Before Python 3.12, sees each call until the returned function is called. coverage.py may hold the faster hook."""
    if MONITORING:
        return lambda: None
    kind = kind or ("trace" if sys.gettrace() in (None, on_event) else "profile")
    get, install = getattr(sys, "get" + kind), getattr(sys, "set" + kind)
    previous = get()
    if previous not in (None, on_event):
        record_of(current)["opaque"] = True
        return lambda: None
    install(on_event)
    getattr(threading, "set" + kind)(on_event)

    def stop():
        if get() is on_event:
            install(previous)
        elif current != SHARED:
            record_of(current)["opaque"] = True

    return stop


def measure(test):
    """For a hook wrapper. pytest's own work between the hooks is not traced, which saves most of the cost."""
    if not is_active:
        yield
        return
    previous = switch_to(test)
    stop = trace()
    yield
    stop()
    if test == SHARED:
        switch_to(previous)


def file_of(node):
    return os.path.realpath(str(getattr(node, "path", None) or node.fspath))


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector):
    path = file_of(collector)
    yield from measure(path if os.path.isfile(path) and not path.endswith("__init__.py") else SHARED)
    switch_to(SHARED)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_pycollect_makeitem():
    """Making the items is slow, and runs none of the project's code outside `pytest_generate_tests`."""
    is_paused = sys.gettrace() is on_event
    if is_paused:
        sys.settrace(None)
    yield
    if is_paused:
        sys.settrace(on_event)


@pytest.hookimpl(hookwrapper=True)
def pytest_generate_tests(metafunc):
    marks = metafunc.definition.iter_markers("parametrize")
    is_literal = all(len(mark.args) == 2 and isinstance(mark.args[1], (list, tuple, range)) for mark in marks)
    hooks = metafunc.definition.ihook.pytest_generate_tests.get_hookimpls()
    has_own_hook = any(hasattr(holder, "pytest_generate_tests") for holder in (metafunc.module, metafunc.cls)) or any(
        project_file(getattr(hook.plugin, "__file__", None) or "<none>") for hook in hooks
    )
    if is_literal and not has_own_hook:
        yield
    else:
        yield from measure(current)


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef):
    yield from measure(SHARED if fixturedef.scope in ("session", "package") else current)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item):
    name = item.nodeid.partition("::")[0]
    if name not in test_files:
        test_files[name] = file_of(item)
    switch_to(test_files[name])
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call():
    yield from measure(current)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_teardown():
    yield from measure(current)


@pytest.hookimpl(tryfirst=True)
def pytest_collection():
    stop_at_start()


def pytest_sessionfinish():
    if not is_active:
        return
    switch_to(SHARED)
    lines = [json.dumps(record, default=list) + "\n" for record in list(records.values())]
    try:
        with open(os.path.join(FOLDER, f"{os.getpid()}.jsonl"), "w", encoding="utf-8") as file:
            file.writelines(lines)
    except OSError:
        # A test file with no record counts as never measured.
        pass


def start():
    if not (FOLDER and ROOT and hasattr(sys, "addaudithook")) or (MONITORING and MONITORING.get_tool(TOOL)):
        return False
    if MONITORING:
        MONITORING.use_tool_id(TOOL, "hindsight")
        MONITORING.register_callback(TOOL, MONITORING.events.PY_START, on_start)
        MONITORING.set_events(TOOL, MONITORING.events.PY_START)
    sys.addaudithook(on_audit)
    watch_checks(note_check)
    watch_imports(note_import)
    return True


is_active = start()
# coverage.py may be about to take the other hook.
stop_at_start = trace("profile") if is_active else lambda: None
