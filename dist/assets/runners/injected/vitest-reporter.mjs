// Follows order.js in one file. As a reporter it works with any config, wherever the command finds that.
/* global ordered, idOf, resultsPath, settings */
import { realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

// The test script may have replaced NODE_OPTIONS.
const probe = process.env.HINDSIGHT_REACH_PROBE;
if (probe) createRequire(probe)(probe);

export default class {
  planned = 0;

  async onInit(vitest) {
    this.vitest = vitest;
    const { sequence, coverage } = vitest.config;
    const plan = (files) => {
      const own = ordered(files, (file) => file.moduleId ?? file[1]);
      this.planned += own.length;
      return own;
    };
    sequence.sequencer = class extends sequence.sequencer {
      async sort(files) {
        return plan(files);
      }
    };
    // Otherwise a flaky case would keep the thresholds from being checked.
    if (coverage.enabled && coverage.thresholds) coverage.reportOnFailure = true;
    if (settings.restoresReporters) await restoreReporters(vitest, this);
  }

  // Up to Vitest 3.
  onFinished(files = [], errors = []) {
    const { config, isCancelling } = this.vitest;
    const ran = files.filter((file) => file.result).sort((a, b) => a.result.startTime - b.result.startTime);
    const shared = this.vitest.projects.every((project) => isolatesFiles(project.config)) ? undefined : '';
    const cases = ran.flatMap((file) =>
      casesOf(file, [], { file: idOf(file.filepath), id: file.projectName, process: shared }),
    );
    const failures = cases.filter(({ outcome }) => outcome === 'failed').length;
    const stopped = isCancelling || ran.length < this.planned || (config.bail > 0 && failures >= config.bail);
    const problems = [
      stopped && 'Vitest stopped before all of its tests had run.',
      errors.length > 0 && !config.dangerouslyIgnoreUnhandledErrors && 'Vitest caught an error outside the tests.',
    ].filter(Boolean);
    const setupMs = ran.map((file) => [idOf(file.filepath), setupMsOf(file)]);
    const seed = config.sequence.seed?.toString();
    const finalCheck = hasOwnEnding(this.vitest) ? 'run' : undefined;
    writeFileSync(resultsPath(), JSON.stringify({ cases, setupMs, problems, seed, finalCheck }));
  }

  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map(({ task }) => task),
      errors,
    );
  }
}

function configuredReporters(vitest) {
  return [(vitest.vite ?? vitest.server).config.test?.reporters ?? []].flat();
}

// A global teardown or a reporter may set the exit code.
function hasOwnEnding(vitest) {
  const builtIn =
    /^(?:default|basic|verbose|dot|tree|json|junit|html|blob|tap(?:-flat)?|github-actions)$|hindsight-test-/;
  const names = [...configuredReporters(vitest), ...vitest.config.reporters].map((entry) => [entry].flat()[0]);
  return (
    names.some((name) => typeof name !== 'string' || !builtIn.test(name)) ||
    [vitest, ...vitest.projects].some(({ config }) => config.globalSetup?.length > 0)
  );
}

// Naming a reporter on the command line has replaced those of the config.
async function restoreReporters(vitest, own) {
  const configured = configuredReporters(vitest);
  if (configured.length === 0) return;
  vitest.reporters.length = 1;
  const load = (id) => (vitest.import ? vitest.import(id) : vitest.runner.executeId(id));
  const loadOwn = (id) => import(pathToFileURL(createRequire(realpathSync(process.argv[1])).resolve(id)).href);
  const ReportersMap = (await loadOwn('vitest/node')).ReportersMap ?? (await loadOwn('vitest/reporters')).ReportersMap;
  const reporters = [];
  for (const entry of configured) {
    const [name, options = {}] = [entry].flat();
    if (typeof name !== 'string') reporters.push(name);
    else {
      const Reporter = ReportersMap[name] ?? (await load(name === 'html' ? '@vitest/ui/reporter' : name)).default;
      reporters.push(new Reporter(options));
    }
  }
  vitest.reporters = [...reporters, own];
  await Promise.all(reporters.map((reporter) => reporter.onInit?.(vitest)));
}

function isolatesFiles({ isolate, pool, poolOptions }) {
  const options = poolOptions?.[pool] ?? {};
  return (options.isolate ?? isolate) !== false && !options.singleFork && !options.singleThread;
}

function casesOf(task, titles, place) {
  const { state, errors = [], duration, retryCount } = task.result ?? {};
  const [error] = errors;
  const failure = error && { message: String(error.message), type: error.name, details: error.stack };
  if (task.tasks) {
    const inner = task.tasks.flatMap((child) => casesOf(child, [...titles, child.name], place));
    // The file did not load, or a hook failed.
    return failure && state === 'fail' ? [...inner, { ...place, titles: [], outcome: 'failed', ...failure }] : inner;
  }
  const outcome = { pass: retryCount > 0 ? 'flaky' : 'passed', fail: 'failed' }[state] ?? 'skipped';
  return [{ ...place, titles, outcome, ms: duration, line: task.location?.line, ...failure }];
}

function setupMsOf(file) {
  const inCases = (task) => task.tasks?.reduce((ms, child) => ms + inCases(child), 0) ?? task.result?.duration ?? 0;
  const parts = [file.prepareDuration, file.environmentLoad, file.setupDuration, file.collectDuration];
  return parts.reduce((total, ms) => total + (ms ?? 0), (file.result.duration ?? 0) - inCases(file));
}
