// Usage: npm run bench -- --clones DIR --command CMD selection-NAME
// The command names no tests: the benchmark adds them. SELECTION_SEED draws other faults.
// SELECTION_JOBS is the number of copies in which faults are tried side by side.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sum, uniq } from 'es-toolkit';
import { bundlePath, hindsightJson, runProcess } from '../__tests__/support/bundles.js';
import { groupBy } from '../src/core/collections.js';
import { median } from '../src/core/statistics.js';
import { percent } from '../src/core/wording.js';
import { isProductCode } from '../src/project/roles.js';
import { reachPath } from '../src/reach/stored-reach.js';
import { withArguments } from '../src/sources/commands/quoting.js';
import { withScratchCopy, type ScratchCopy } from '../src/sources/commands/scratch-copy.js';
import { cloneOf, MissingInput, type Benchmark, type Measurement } from './benchmark.js';
import { faultsIn, shuffled, type Fault } from './first-day-faults.js';

interface Subject {
  name: string;
  repository: string;
  runner: 'vitest' | 'pytest' | 'go';
  /** Where the faults go. */
  sources: string[];
  /** The runner's arguments for the whole suite. */
  suite: string[];
}

interface RankedTest {
  id: string;
  probability: number;
  durationMs: number;
  durationAssumed?: true;
}

interface Trial {
  fault: Fault;
  /** Likeliest first. */
  selected: string[];
}

const vuePackages = ['reactivity', 'compiler-core'];
const subjects: Subject[] = [
  {
    name: 'vue',
    repository: 'vuejs/core',
    runner: 'vitest',
    sources: vuePackages.map((name) => `packages/${name}/src`),
    suite: vuePackages.map((name) => `packages/${name}/`),
  },
  { name: 'click', repository: 'pallets/click', runner: 'pytest', sources: ['src'], suite: [] },
  { name: 'gods', repository: 'emirpasic/gods', runner: 'go', sources: ['.'], suite: ['./...'] },
];
const faultCount = 30;
const seed = process.env.SELECTION_SEED ?? '1';
const jobs = Number(process.env.SELECTION_JOBS ?? 1);
const variables = { PYTHONDONTWRITEBYTECODE: '1' };

export const selection: Benchmark[] = subjects.map((subject) => ({
  name: `selection-${subject.name}`,
  run(places) {
    const root = cloneOf(places, subject.repository);
    const { command } = places;
    if (command === undefined) throw new MissingInput(`--command must run ${subject.runner} in ${root}`);
    const withCopies = (copies: ScratchCopy[]): Promise<Measurement[]> =>
      copies.length < jobs
        ? withScratchCopy({ root, environment: process.env }, (copy) => withCopies([...copies, copy]))
        : measure(copies, subject, command);
    return withCopies([]);
  },
}));

async function measure(copies: ScratchCopy[], subject: Subject, command: string): Promise<Measurement[]> {
  const [copy] = copies;
  async function inCopies<Item>(items: Item[], task: (own: ScratchCopy, item: Item) => Promise<unknown>) {
    const waiting = items.values();
    await Promise.all(
      copies.map(async (own) => {
        for (const item of waiting) await task(own, item);
      }),
    );
  }
  const sources = (await copy.git.records(['ls-files', '--', ...subject.sources], '\n')).filter(isProductCode);
  const originals = new Map(sources.map((path) => [path, readFileSync(join(copy.root, path), 'utf8')]));
  const language = subject.runner === 'vitest' ? 'jest' : subject.runner;
  const sites = [...originals].flatMap(([path, text]) => faultsIn(path, text, language, seed));
  const drawn = shuffled(sites, seed, ({ path, at }) => [path, at]).slice(0, faultCount);

  const state = join(copy.sideFolder, 'state');
  await copy.git.text(['checkout', '-q', '-B', 'main']);
  const suite = withArguments(command, subject.suite);
  // Go compiles each package once with coverage and once without. CI keeps both in its build cache.
  if (subject.runner === 'go')
    for (const flags of [[], ['--no-reach']]) await step(copy, suite, ['--no-store', ...flags]);
  const [plain, measured, related] = await Promise.all([
    step(copy, suite, ['--no-reach', '--no-store']),
    step(copy, suite, ['--state', state]),
    subject.runner === 'vitest' ? relatedTests(copy, uniq(drawn.map(({ path }) => path))) : undefined,
  ]);
  console.error(`CPU seconds: ${JSON.stringify({ plain, measured })}`);

  const rank = async ({ root }: ScratchCopy, select: string): Promise<RankedTest[]> =>
    (await hindsightJson(root, ['rank', '--base=HEAD', '--no-memory', `--state=${state}`, `--select=${select}`])).result
      .tests;
  const ran = (await rank(copy, 'all')).filter(({ durationAssumed }) => !durationAssumed);
  const durations = new Map(ran.map(({ id, durationMs }) => [id, durationMs]));
  const shareOf = (tests: string[]) => sum(tests.map((id) => durations.get(id) ?? 0)) / sum([...durations.values()]);

  async function withFaults<Result>({ root }: ScratchCopy, faults: Fault[], task: () => Promise<Result>) {
    const byFile = groupBy(faults, ({ path }) => path);
    for (const [path, own] of byFile) {
      const seeded = own
        .toSorted((a, b) => b.at - a.at)
        .reduce(
          (text, { at, from, to }) => text.slice(0, at) + to + text.slice(at + from.length),
          originals.get(path) ?? '',
        );
      writeFileSync(join(root, path), seeded);
    }
    const result = await task();
    for (const path of byFile.keys()) writeFileSync(join(root, path), originals.get(path) ?? '');
    return result;
  }
  const fails = (own: ScratchCopy, faults: Fault[], tests: string[]) =>
    withFaults(own, faults, async () => {
      const args = subject.runner === 'go' ? uniq(tests.map((path) => `./${dirname(path)}`)) : tests;
      return (await own.run(command, { args, variables, timeLimitMs: 240_000 })).exitCode !== 0;
    });

  const trials: Trial[] = [];
  await inCopies(drawn, async (own, fault) => {
    const tests = await withFaults(own, [fault], () => rank(own, 'affected'));
    const selected = tests
      .toSorted((a, b) => b.probability - a.probability)
      .map(({ id }) => id)
      .filter((id) => durations.has(id));
    console.error(
      `${fault.path}:${fault.line} selects ${selected.length} of ${ran.length}, ${percent(shareOf(selected))}`,
    );
    trials.push({ fault, selected });
  });

  // A fault can be missed only by a test that was left out for it. Each test runs once, with all those faults at once.
  const missed = new Set<Fault>();
  const skippedFor = (test: string) =>
    trials.filter(({ selected }) => !selected.includes(test)).map(({ fault }) => fault);
  const groups = groupBy(durations.keys(), (test) =>
    skippedFor(test)
      .map(({ path, at }) => path + at)
      .join(),
  );
  await inCopies([...groups.values()], async (own, tests) => {
    const faults = skippedFor(tests[0] ?? '');
    if (faults.length === 0 || !(await fails(own, faults, tests))) return;
    if (await fails(own, [], tests)) throw new Error(`${tests.join(', ')} fail with no fault.`);
    for (const fault of faults) if (await fails(own, [fault], tests)) missed.add(fault);
  });
  for (const { path, line } of missed) console.error(`Missed: ${path}:${line}`);

  const shares = trials.map(({ selected }) => shareOf(selected));
  const relatedShare = related && (median(trials.map(({ fault }) => shareOf(related[fault.path] ?? []))) ?? NaN);
  const [share = NaN, added] = [median(shares), measured.total / plain.total - 1];
  const rows: Measurement[] = [
    { name: `Faults missed, of ${trials.length}`, value: String(missed.size), target: '0', met: missed.size === 0 },
    {
      name: `Median share of the time of ${ran.length} test files (mean ${percent(sum(shares) / shares.length)})`,
      value: percent(share),
      ...(relatedShare && {
        baseline: `vitest related ${percent(relatedShare)}`,
        target: 'half of that',
        met: share <= relatedShare / 2,
      }),
    },
    {
      name: 'CPU time that measuring adds',
      value: percent(added),
      baseline: `${plain.total.toFixed(1)} s`,
      target: '30%',
      met: added <= 0.3,
    },
    {
      name: "CPU time of the step's own process",
      value: `${measured.own.toFixed(1)} s`,
      target: '2 s',
      met: measured.own <= 2,
    },
    { name: 'Stored reach', value: `${Math.ceil(statSync(join(state, 'data', reachPath)).size / 1000)} kB` },
  ];
  console.error(JSON.stringify(rows));

  // This shows that the faults are real. The other selected tests may catch more of them.
  let caught = 0;
  await inCopies(trials, async (own, { fault, selected }) => {
    if (selected.length > 0 && (await fails(own, [fault], selected.slice(0, 1)))) caught++;
  });
  return [...rows, { name: 'Faults that the likeliest selected test catches', value: String(caught) }];
}

/** Runs `hindsight test`, and gives the CPU seconds of its own process and of all that it started. */
async function step({ root }: ScratchCopy, command: string, flags: string[]) {
  const probe = 'process.on("exit", () => console.error("own-cpu=" + Object.values(process.cpuUsage()).join("+")))';
  const cli = [process.execPath, '--import', `data:text/javascript,${encodeURIComponent(probe)}`, bundlePath('cli')];
  const args = ['test', '--test-command', command, '--no-memory', '--retries', '0', '--json', ...flags];
  const { exitCode, stdout, stderr } = await runProcess(
    'bash',
    ['-c', '"$@" >&2; status=$?; times; exit $status', '-', ...cli, ...args],
    // An installed click would be measured in place of the copy's.
    { cwd: root, env: { ...variables, PYTHONPATH: join(root, 'src') } },
  );
  if (exitCode !== 0) throw new Error(`The suite must pass with no fault:\n${stderr.slice(-4000)}`);
  const [, user, system] = /own-cpu=(\d+)\+(\d+)/.exec(stderr) ?? [];
  const times = Array.from(
    stdout.matchAll(/(\d+)m([\d.]+)s/g),
    ([, minutes, seconds]) => 60 * Number(minutes) + Number(seconds),
  );
  return { own: (Number(user) + Number(system)) / 1e6, total: sum(times) };
}

/** What `vitest related` would run for each file, from the function that it calls. */
async function relatedTests(copy: ScratchCopy, paths: string[]): Promise<Record<string, string[]>> {
  const script = `
    import { relative, resolve } from 'node:path';
    import { createVitest } from 'vitest/node';
    const vitest = await createVitest('test', { watch: false, project: ['unit'] });
    const related = {};
    for (const path of ${JSON.stringify(paths)}) {
      vitest.config.related = [resolve(path)];
      const found = await vitest.getRelevantTestSpecifications(${JSON.stringify(subjects[0]?.suite)});
      related[path] = found.map(({ moduleId }) => relative('.', moduleId));
    }
    console.log('related=' + JSON.stringify(related));
    process.exit();`;
  const { stdout, stderr } = await runProcess(process.execPath, ['--input-type=module'], {
    cwd: copy.root,
    input: script,
  });
  const [, json] = /^related=(.*)/m.exec(stdout) ?? [];
  if (json === undefined) throw new Error(stderr);
  return JSON.parse(json);
}
