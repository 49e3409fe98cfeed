import { runProcess } from '../__tests__/support/bundles.js';
import { TempRepo } from '../__tests__/support/temp-repo.js';
import { median } from '../src/core/statistics.js';
import { medianSeconds, peakMegabytes, runCli, seconds, timesBaseline, type Benchmark } from './benchmark.js';
import { againstGit, copyOfSpecKitty } from './spec-kitty.js';

const lastCommit = ['--base', 'HEAD~1'];

const onChanges: Benchmark = {
  name: 'suite-speed-change',
  async run(places) {
    const { folder, git, forgetCache, grepAndLog } = await copyOfSpecKitty(places);
    const judge = () => runCli(folder, lastCommit);
    let megabytes = 0;
    const judgeCold = async () => {
      forgetCache();
      megabytes = Math.max(megabytes, await peakMegabytes(folder, lastCommit));
    };
    const [baseline = NaN, cold = NaN, repeated = NaN] = await medianSeconds([grepAndLog, judgeCold, judge], 3);

    // The oldest commit only fills the cache.
    const commits = (await git('rev-list', '--first-parent', '--reverse', '--max-count=21', 'HEAD')).trim().split('\n');
    const [times, baselines]: [number[], number[]] = [[], []];
    forgetCache();
    for (const commit of commits) {
      await git('checkout', '--quiet', '--detach', commit);
      if ((await git('rev-parse', 'HEAD')).trim() !== commit) throw new Error(`${commit} could not be checked out.`);
      baselines.push(await seconds(grepAndLog));
      times.push(await seconds(judge));
    }
    const baselineThen = median(baselines) ?? NaN;
    return [
      againstGit('The last commit of spec-kitty, cold', cold, baseline, 15),
      { name: 'Its peak memory', value: `${megabytes.toFixed(0)} MB`, target: '500 MB', met: megabytes < 500 },
      againstGit('The same, repeated', repeated, baseline, 3),
      againstGit('The same, with the cache of the commit before', times.at(-1) ?? NaN, baselineThen, 3),
      againstGit('The last 20 commits in turn, at the median', median(times.slice(1)) ?? NaN, baselineThen, 4),
    ];
  },
};

const onCode: Benchmark = {
  name: 'suite-speed-code',
  async run(places) {
    const { folder, git, forgetCache, grepAndLog } = await copyOfSpecKitty(places);
    await git('checkout', '--quiet', '--detach', 'HEAD~2');
    let megabytes = 0;
    const judgeCold = async () => {
      forgetCache();
      megabytes = Math.max(megabytes, await peakMegabytes(folder, lastCommit));
    };
    const [baseline = NaN, cold = NaN] = await medianSeconds([grepAndLog, judgeCold], 3);
    return [
      againstGit('A fix of three source files of spec-kitty, cold', cold, baseline, 15),
      { name: 'Its peak memory', value: `${megabytes.toFixed(0)} MB`, target: '1,000 MB', met: megabytes < 1000 },
    ];
  },
};

const onRepository: Benchmark = {
  name: 'suite-speed-repository',
  async run(places) {
    const { folder, forgetCache, grepAndLog } = await copyOfSpecKitty(places);
    const auditCold = () => {
      forgetCache();
      return runCli(folder, []);
    };
    const [baseline = NaN, cold = NaN] = await medianSeconds([grepAndLog, auditCold], 3);
    return [againstGit('All of spec-kitty, cold', cold, baseline, 30)];
  },
};

const startUp: Benchmark = {
  name: 'suite-speed-start',
  async run() {
    const { dir } = changeOf(12);
    const [bare = NaN, version = NaN, gate = NaN] = await medianSeconds(
      [
        () => runProcess(process.execPath, ['-e', '0']),
        () => runCli(dir, ['--version']),
        () => runCli(dir, ['tdd-gate', '--base', 'HEAD~2']),
      ],
      15,
    );
    return [
      timesBaseline('--version', version, [bare, 'node -e 0'], 2),
      timesBaseline('tdd-gate --base, on a change of 12 files', gate, [bare, 'node -e 0'], 6),
    ];
  },
};

const onLargeChange: Benchmark = {
  name: 'suite-speed-large',
  async run() {
    const timeOf = ({ dir }: TempRepo) => seconds(() => runCli(dir, ['--base', 'HEAD~2']));
    const [small, large] = [await timeOf(changeOf(3000)), await timeOf(changeOf(30_000))];
    return [timesBaseline('A change of 30,000 files, cold', large, [small, '3,000 files'], 12)];
  },
};

export const suiteSpeed = [onChanges, onCode, onRepository, startUp, onLargeChange];

/** Two commits, code first, in which equal numbers of parts are added, weakened, removed and left without a test. */
function changeOf(fileCount: number): TempRepo {
  type Files = Record<string, string | null>;
  const [base, code, rest]: [Files, Files, Files] = [{}, {}, {}];
  for (let n = 1; n <= fileCount / 3; n++) {
    const [source, test, spec] = [
      `src/m${n % 100}/f${n}.js`,
      `tests/m${n % 100}/f${n}.test.js`,
      `specs/${n}-part/spec.md`,
    ];
    const sourceWith = (sum: string) => ({ [source]: `export function f${n}(x) {\n  return ${sum};\n}\n` });
    const testWith = (matcher: string) => ({
      [test]: `import { f${n} } from '../../${source}';\nit('adds (AC-${n})', () => {\n  expect(f${n}(0)).${matcher};\n});\n`,
    });
    const specWith = (modal: string) => ({ [spec]: `# Part ${n}\n\n- **AC-${n}**: Part ${n} ${modal} add\n` });
    const kind = n % 4;
    Object.assign(kind === 0 ? code : base, sourceWith(`x + ${n}`));
    Object.assign(kind === 0 ? rest : base, testWith(`toBe(${n})`), specWith('must'));
    if (kind % 2 === 1) Object.assign(code, sourceWith(`x ? x + ${n} : 0`));
    if (kind === 1) Object.assign(rest, testWith('toBeDefined()'), specWith('may'));
    if (kind === 2) Object.assign(rest, { [source]: null, [test]: null, [spec]: null });
    if (kind === 3) Object.assign(rest, { [test]: null }, specWith('must always'));
  }
  const repo = TempRepo.create();
  repo.commitAll([
    { message: 'chore: start', files: base },
    { message: 'feat: add parts', files: code },
    { message: 'test: follow the parts', files: rest },
  ]);
  return repo;
}
