# Follows hindsight_order.py in one file, and reports each case to `hindsight test`.
# ruff: noqa: F821
import pathlib
import re
import sys
import time

from _pytest.fixtures import FixtureDef

RETRY = SELECTION.get("retry")
ENDING_HOOKS = ("cmdline_main", "runtestloop", "sessionfinish", "terminal_summary", "unconfigure")
SETS_STATUS = re.compile(r"\.(?:exitstatus|testsfailed) *[|+]?=(?!=)|\bexit\(|\braise (?:SystemExit|\S*Exit)\b")


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config, args):
    options = early_config.known_args_namespace
    # Otherwise a flaky case would keep pytest-cov's threshold from being checked.
    if getattr(options, "no_cov_on_fail", False):
        options.no_cov_on_fail = False
    if RETRY is not None:
        added = ["--maxfail=0"]
        if hasattr(options, "no_cov"):
            options.no_cov = True
            added.append("--no-cov")
        # One process, so that each case follows the same cases as before.
        if hasattr(options, "numprocesses"):
            added.append("--numprocesses=0")
        if getattr(options, "xmlpath", None):
            added.append("--junitxml=" + os.path.join(SELECTION["folder"], "junit.xml"))
        end = args.index("--") if "--" in args else len(args)
        args[end:end] = added
    yield


def pytest_configure(config):
    config.pluginmanager.register(Reporter(config))


@pytest.hookimpl(trylast=True)
def pytest_sessionstart():
    """Keeps these plugins out of coverage.py's totals and data. It has no public way to do so once it has started."""
    try:
        collector = sys.modules["coverage"].Coverage.current()._collector
        for name in {__name__, "hindsight_reach", "hindsight_files", "hindsight_state"} & set(sys.modules):
            path = sys.modules[name].__file__
            disposition = collector.should_trace_cache.setdefault(path, collector.should_trace(path, None))
            disposition.trace = False
            collector.data.pop(disposition.canonical_filename, None)
    except Exception:
        pass


def may_fail_session(hook):
    """The project's own hooks may do anything. Those of an installed plugin are judged by its package's source."""
    package = (getattr(hook.function, "__module__", None) or "").split(".")[0]
    # pytest-cov prints that its threshold is not met.
    if package in ("_pytest", "xdist", "pytest_cov", "hindsight_reach", __name__):
        return False
    try:
        path = hook.function.__code__.co_filename
        if "-packages" not in path:
            return True
        folders = getattr(sys.modules.get(package), "__path__", [])
        files = [file for folder in folders for file in pathlib.Path(folder).rglob("*.py")] or [pathlib.Path(path)]
        return any(SETS_STATUS.search(file.read_text(encoding="utf-8")) for file in files)
    except (AttributeError, OSError, ValueError):
        return True


class Reporter:
    def __init__(self, config):
        self.root = str(config.rootdir)
        self.worker = getattr(config, "workerinput", {}).get("workerid")
        self.cases = {}
        self.load_ms = []
        self.problems = []
        self.shared_teardown_failed = False

    if int(pytest.__version__.split(".")[0]) >= 7:

        def pytest_ignore_collect(self, collection_path):
            return id_of(collection_path) in LEFT_OUT or None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection_modifyitems(self, items):
        yield
        if RETRY is not None:
            places = {node: place for place, node in enumerate(RETRY)}
            items[:] = sorted((item for item in items if item.nodeid in places), key=lambda item: places[item.nodeid])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector):
        started = time.perf_counter()
        yield
        if isinstance(collector, pytest.Module):
            self.load_ms.append([file_of(collector), 1000 * (time.perf_counter() - started)])

    def pytest_collectreport(self, report):
        if not report.passed:
            self.case_of(report).update(titles=[], outcome=report.outcome, details=report.longreprtext)

    def pytest_sessionstart(self, session):
        """pytest blames the teardown of a wider fixture on whichever case ran last."""
        # On the class, since newer versions bind `finish` before any hook sees the fixture.
        finish = FixtureDef.finish

        def watched(fixturedef, *args, **kwargs):
            __tracebackhide__ = True
            try:
                finish(fixturedef, *args, **kwargs)
            except BaseException:
                self.shared_teardown_failed |= fixturedef.scope != "function"
                raise

        FixtureDef.finish = watched
        session.config.add_cleanup(lambda: setattr(FixtureDef, "finish", finish))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self):
        report = (yield).get_result()
        if self.shared_teardown_failed and report.failed:
            report.hindsight_shared = True
        self.shared_teardown_failed = False

    def pytest_runtest_logreport(self, report):
        case = self.case_of(report)
        case["ms"] += 1000 * report.duration
        if report.when not in ("setup", "call", "teardown"):
            self.problems.append("A worker of pytest crashed.")
        if hasattr(report, "hindsight_shared"):
            whole = {**case, "id": "", "titles": [], "outcome": "failed", "ms": 0, "line": None, "message": ""}
            self.cases[case["file"] + "::"] = {**whole, "details": report.longreprtext}
            return
        if case["outcome"] == "failed":
            return
        if report.failed or report.outcome == "rerun":
            crash = getattr(report.longrepr, "reprcrash", None)
            outcome = "failed" if report.failed else "flaky"
            case.update(outcome=outcome, message=crash.message if crash else "", details=report.longreprtext)
        elif report.when == "call" and report.passed and case["outcome"] == "skipped":
            case["outcome"] = "passed"

    def case_of(self, report):
        if report.nodeid not in self.cases:
            path, _, name = report.nodeid.partition("::")
            name, bracket, parameters = name.partition("[")
            titles = name.split("::")
            titles[-1] += bracket + parameters
            line = report.location[1] if hasattr(report, "duration") and report.location[0] == path else None
            self.cases[report.nodeid] = {
                "file": id_of(os.path.normpath(os.path.join(self.root, path))),
                "id": report.nodeid,
                "titles": titles,
                "process": getattr(report, "worker_id", ""),
                "outcome": "skipped",
                "ms": 0,
                "line": None if line is None else line + 1,
            }
        return self.cases[report.nodeid]

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session, exitstatus):
        if self.worker not in (None, "gw0"):
            return
        if exitstatus == 5 and (LEFT_OUT or not TAKES_UNRANKED):
            session.exitstatus = 0
        ran = sum(1 for case in self.cases.values() if case["titles"])
        if ran < session.testscollected:
            self.problems.append(f"pytest stopped after {ran} of its {session.testscollected} test cases.")
        elif exitstatus not in (0, 1, 5) and not (session.shouldfail or session.shouldstop):
            self.problems.append(f"pytest ended with status {int(exitstatus)}, which is no test's failure.")
        # Under xdist the controller hears of every case, but only the workers load the files.
        own = {"cases": list(self.cases.values()), "problems": self.problems}
        hooks = [hook for name in ENDING_HOOKS for hook in getattr(session.config.hook, "pytest_" + name).get_hookimpls()]
        own["finalCheck"] = "run" if any(map(may_fail_session, hooks)) else None
        results = {"cases": [], "problems": [], "setupMs": self.load_ms, **({} if self.worker else own)}
        with open(os.path.join(SELECTION["folder"], f"results-{os.getpid()}.json"), "w", encoding="utf-8") as file:
            json.dump(results, file)
