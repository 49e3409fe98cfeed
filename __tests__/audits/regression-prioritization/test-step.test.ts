import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { regressionPrioritization } from '../../../src/audits/regression-prioritization/audit.js';
import { retryFailures } from '../../../src/audits/regression-prioritization/test/retries.js';
import { emptyHistory, observe } from '../../../src/results/model/test-history.js';
import type { RunCase } from '../../../src/runners/driver.js';
import { GoEvents } from '../../../src/runners/go-events.js';
import { hidingCoverage } from '../../../src/runners/go-probe.js';
import { workTree } from '../../../src/sources/files/work-tree.js';
import { readReports } from '../../../src/sources/junit/reports.js';
import { testIdOf } from '../../../src/sources/junit/test-case.js';
import { junitText } from '../../../src/sources/junit/write-report.js';
import { bundlePath } from '../../support/bundles.js';
import { runInProcess } from '../../support/in-process.js';
import { describeWithPytest } from '../../support/pytest.js';
import { scratchFolder, type Files } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';
import { jestProject } from '../../support/test-projects.js';

const timeLimit = 120_000;

function repoOf(files: Files) {
  const repo = TempRepo.create();
  repo.commitAll([{ message: 'Start', files: { '.gitignore': 'seen\ncoverage\n', ...files } }]);
  return repo;
}

async function step({ dir }: TempRepo, command: string, typed = {}, place = {}) {
  const typedValues = { 'test-command': command, ...typed };
  const report = await runInProcess(regressionPrioritization, { repo: dir, ...place }, typedValues);
  return { ...report, rules: report.findings.map(({ rule }) => rule) };
}

function caseOf(name: string, outcome: RunCase['outcome'], more: Partial<RunCase> = {}): RunCase {
  const unit = `${name.split(' ')[0]}.test.js`;
  const failure = /failed|flaky/.test(outcome) ? { message: 'a < "b"', type: 'Error', details: 'x & y' } : undefined;
  const place = { unit, file: unit, group: unit, classname: '', suite: '', report: '', fileFromStack: false };
  return { ...place, name, titles: [name], id: '', outcome, durationMs: 20_000, failure, ...more } as RunCase;
}

describe('retries', () => {
  async function retry(cases: RunCase[], outcomeOf: (one: RunCase, ran: RunCase[]) => RunCase['outcome']) {
    const ran: string[][] = [];
    const retried = await retryFailures({
      first: { cases, setupMs: new Map(), problems: [] },
      retries: 2,
      changedFiles: new Set(),
      async run(request) {
        ran.push(request.cases.map(({ name }) => name));
        const again = request.cases.map((one) => ({ ...one, outcome: outcomeOf(one, request.cases) }));
        return { exitCode: 1, lacksCoverage: false, results: { cases: again, setupMs: new Map(), problems: [] } };
      },
    });
    return { ran, note: retried.note, outcomes: retried.cases.map(({ outcome }) => outcome) };
  }

  test('run a real failure twice more, and no other file', async () => {
    const cases = [caseOf('a', 'passed'), caseOf('b', 'failed')];
    expect((await retry(cases, ({ outcome }) => outcome)).ran).toEqual([['b'], ['b']]);
  });

  test.each([
    ['the nearest files', undefined, ['b', 'c']],
    ['all the files of its process', '', ['a', 'b', 'c']],
  ])('confirm a flake after %s', async (_, process, replayed) => {
    const cases = ['a', 'b', 'c', 'd'].map((name) => caseOf(name, name === 'c' ? 'failed' : 'passed', { process }));
    expect(await retry(cases, () => 'passed')).toMatchObject({
      ran: [['c'], replayed],
      outcomes: ['passed', 'passed', 'flaky', 'passed'],
    });
  });

  test("take neither a namesake's pass nor a skip for a pass", async () => {
    const cases = [caseOf('a', 'passed'), caseOf('a', 'failed'), caseOf('b', 'failed')];
    const { outcomes } = await retry(cases, ({ name, outcome }) => (name === 'b' ? 'skipped' : outcome));
    expect(outcomes).toEqual(['passed', 'failed', 'failed']);
  });

  test('report a failure that the flake had hidden', async () => {
    const results = { cases: [caseOf('a', 'passed'), caseOf('a later', 'failed')], setupMs: new Map(), problems: [] };
    const { runs } = await retryFailures({
      first: { ...results, cases: [caseOf('a', 'failed')] },
      retries: 2,
      changedFiles: new Set(),
      run: async () => ({ exitCode: 1, lacksCoverage: false, results }),
    });
    expect(runs[0].results?.problems).toEqual([expect.stringContaining('`a later` failed')]);
  });

  test('are not made when many cases fail', async () => {
    const cases = Array.from({ length: 11 }, (_, index) => caseOf(`a ${index}`, 'failed'));
    expect(await retry(cases, () => 'passed')).toMatchObject({ ran: [], note: expect.stringContaining('too many') });
  });
});

test('the results that are handed to another job read back as they were', async () => {
  const cases = [
    caseOf('a <passes>', 'passed'),
    caseOf('a wobbles', 'flaky'),
    caseOf('a trips', 'failed', { failedAgain: true, orderDependent: true }),
    caseOf('b', 'skipped', { file: undefined, group: 'example.com/b' }),
  ];
  const setupMs = new Map([['a.test.js', 1500]]);
  const root = scratchFolder({ 'a.test.js': '', 'junit.xml': junitText(cases, setupMs) });
  const read = await readReports({ root, workTree: workTree(root) }, ['junit.xml']);
  const facts = (one) => [testIdOf(one), one.name, one.outcome, one.failure, one.failedAgain, one.orderDependent];
  expect([read.cases.map(facts), read.setupMs]).toEqual([cases.map(facts), setupMs]);
});

test.each([0, 1, 2, 5])("one odd run, at place %i, does not skew a test's duration", (odd) => {
  const history = emptyHistory();
  for (let build = 0; build < 6; build++) observe(history, build, build === odd ? 600_000 : 1000, 0);
  expect(history.durationMs).toBe(1000);
});

(process.platform === 'win32' ? describe.skip : describe)('any command', () => {
  const command = 'sh run.sh {junit} {files}';
  const source = (other: string) => `test('wobbles', () => { one(); });\ntest('other', () => { ${other} });\n`;
  const files = {
    'a.test.js': source(''),
    'run.sh': `report=$1; shift
[ -e seen ] || failure='<failure message="first"/>'
touch seen
echo "<testsuite><testcase file='$1' name='wobbles'>$failure</testcase></testsuite>" > "$report"
[ -z "$failure" ]`,
  };

  test.each([
    ['another case of its file', source('two();'), 'flaky-test'],
    ['the case', source('').replace('one', 'two'), 'new-flaky-test'],
  ])('is retried, and a flake is judged by whether the change edits %s', async (_, edited, rule) => {
    const repo = repoOf(files);
    repo.write({ 'a.test.js': edited });
    expect(await step(repo, command, {}, { base: 'main' })).toMatchObject({ rules: [rule], testsFailed: false });
  });

  test.each([
    ['writes no report', 'true {junit}'],
    ['fails after its tests passed', `touch seen; ${command}; exit 3`],
    ['fails in a way that only a retry shows', `${command} && false`],
  ])('is red if it %s', async (_, given) => {
    const { rules, testsFailed } = await step(repoOf(files), given);
    expect([testsFailed, rules]).toEqual([true, expect.arrayContaining(['test-run-failed'])]);
  });

  test('runs every test if the state cannot be used', async () => {
    const repo = repoOf({ ...files, seen: '' });
    const report = await step(repo, command, { budget: '1%' }, { state: join(repo.dir, 'run.sh') });
    expect(report).toMatchObject({ testsFailed: false, result: { ran: ['a.test.js'], stored: false } });
  });

  test.each(['make test', 'pnpm -r test'])(
    'is refused before it runs if it could give no results: %s',
    async (given) => {
      const repo = repoOf({ ...files, 'package.json': '{"scripts": {"test": "jest"}}' });
      await expect(step(repo, given)).rejects.toThrow('{junit}');
    },
  );

  test(
    'gets the signal that the step gets, and time to clean up',
    async () => {
      const { dir } = repoOf({
        'run.sh': "trap 'sleep 0.2; echo cleaned > seen; exit 0' TERM\necho ready\nsleep 60 & wait",
      });
      const child = spawn(process.execPath, [bundlePath('cli'), 'test', '--test-command', 'sh run.sh {junit}; true'], {
        cwd: dir,
      });
      await once(child.stdout, 'data');
      child.kill('SIGTERM');
      expect(await once(child, 'close')).toEqual([1, null]);
      expect(existsSync(join(dir, 'seen')) && readFileSync(join(dir, 'seen'), 'utf8')).toBe('cleaned\n');
    },
    timeLimit,
  );
});

describe('Jest stays red after a flake', () => {
  const flake = `const fs = require('node:fs');
test('wobbles', () => { const seen = fs.existsSync('seen'); fs.writeFileSync('seen', ''); expect(seen).toBe(true); });`;

  test.each([
    ['if a coverage threshold is not met', '--coverage', 'threshold'],
    ['if it bailed before the other files', '--bail', 'stopped before 1 of its 2'],
    ['if the global teardown failed', '--globalTeardown=./down.js', 'teardown'],
    ['if something else set its exit code', '--runInBand --env=./late.js', 'exit code'],
  ])(
    '%s',
    async (_, flag, message) => {
      const jest = { coverageProvider: 'v8', coverageThreshold: { global: { functions: 100 } }, transform: {} };
      const repo = repoOf({
        'package.json': JSON.stringify({ jest }),
        'a.test.js': flake,
        'b.test.js': "require('./idle.js');\ntest('passes', () => {});",
        'idle.js': 'module.exports = function idle() {};',
        'late.js': `module.exports = class extends require(${JSON.stringify(createRequire(join(process.cwd(), 'x')).resolve('jest-environment-node'))}).TestEnvironment {
  constructor(config, context) { super(config, context); if (/b.test.js$/.test(context.testPath)) process.exitCode = 1; }
};`,
        'down.js':
          "module.exports = () => { if (!require('node:fs').existsSync('down')) { require('node:fs').mkdirSync('down'); throw new Error('leak'); } };",
      });
      const command = `${jestProject.command.replace('$MARKS', scratchFolder())} ${flag}`;
      expect(await step(repo, command)).toMatchObject({
        testsFailed: true,
        findings: [{ rule: 'test-run-failed', message: expect.stringContaining(message) }, { rule: 'flaky-test' }],
      });
    },
    timeLimit,
  );
});

function quarantining(test: string, name?: string): Files {
  const quarantine = [{ test, name, reason: 'Known', until: '2999-01-01' }];
  return { '.github/hindsight.yml': JSON.stringify({ 'regression-prioritization': { quarantine } }) };
}

(process.platform === 'win32' ? describe.skip : describe)('a quarantined failure', () => {
  const files = {
    ...quarantining('a.test.js'),
    'a.test.js': '',
    'b.test.js': '',
    'run.sh': `report=$1; shift
for file; do
  failure=; [ $file = a.test.js ] && failure='<failure message="known"/>' && status=1
  cases="$cases<testcase file='$file' name='it'>$failure</testcase>"
done
echo "<testsuite>$cases</testsuite>" > "$report"
exit \${status:-$TEARDOWN}`,
  };

  test.each([
    ['fails nothing', 'TEARDOWN=0 sh run.sh {junit} {files}', false],
    ['lets the rest of the command run', 'TEARDOWN=0 sh run.sh {junit} {files} && true', false],
    ['does not hide a failing teardown', 'TEARDOWN=1 sh run.sh {junit} {files}', true],
    ['does not hide a later command that fails', 'TEARDOWN=0 sh run.sh {junit} {files} && false', true],
  ])('%s', async (_, command, testsFailed) => {
    expect(await step(repoOf(files), command)).toMatchObject({ testsFailed, result: { cases: { quarantined: 1 } } });
  });

  test.each([
    [0, false],
    [1, true],
  ])('is excluded from a second build, whose later modules end with %i', async (later, testsFailed) => {
    const path = 'src/test/java/ATest.java';
    const repo = repoOf({
      ...quarantining(path),
      [path]: 'class ATest {}',
      mvnw: `grep -qs ATest "\${2#*=}" /dev/null && exit ${later}
mkdir -p target/surefire-reports
echo '<testsuite><testcase classname="ATest" name="it"><failure/></testcase></testsuite>' > target/surefire-reports/TEST-ATest.xml
exit 1`,
    });
    expect(await step(repo, 'sh mvnw verify')).toMatchObject({ testsFailed, result: { cases: { quarantined: 1 } } });
  });

  test(
    'does not hide that its file crashed under `node --test`',
    async () => {
      const repo = repoOf({
        ...quarantining('a.test.js', 'known'),
        'a.test.js': `const { test } = require('node:test');
test('known', () => { throw new Error('known'); });
test('crashes', () => new Promise(() => setTimeout(() => process.exit(3), 500)));`,
      });
      const { testsFailed, findings } = await step(repo, `"${process.execPath}" --test`, { retries: 0 });
      expect([testsFailed, findings[0].message]).toEqual([true, expect.stringContaining('crashed')]);
    },
    timeLimit,
  );
});

(process.platform === 'win32' ? test.skip : test)(
  'a shard that Gradle finds up to date keeps its results',
  async () => {
    const repo = repoOf({
      ...Object.fromEntries(['A', 'B'].map((name) => [`src/test/java/${name}Test.java`, `class ${name}Test {}`])),
      'build/test-results/test/TEST-ATest.xml': '<testsuite><testcase classname="ATest" name="it"/></testsuite>',
      gradlew: '',
    });
    expect((await step(repo, 'sh gradlew test', { shards: 2, shard: 1 })).result).toMatchObject({
      cases: { passed: 1 },
    });
  },
);

test("the coverage that measures Go's reach is not shown, however long its line", () => {
  const events = new GoEvents('failures');
  const display = hidingCoverage((line) => events.take(line));
  const outputs = [
    'coverage: 9.5% of statements in a, ',
    'b\n',
    'ok  \ta\t0.1s\tcoverage: 9.5% of statements in a',
    ', b\n',
    'more\n',
  ];
  const shown = outputs.map((Output) => display(JSON.stringify({ Action: 'output', Package: 'a', Output })));
  expect(shown.join('')).toBe('ok  \ta\t0.1s\nmore\n');
});

test('a package that an older Go reports in plain text as unbuilt has failed', async () => {
  const events = new GoEvents('failures');
  events.take('FAIL\texample.com/shop/cart [build failed]');
  const root = scratchFolder();
  expect((await events.results({ root, workTree: workTree(root) }))?.cases).toMatchObject([
    { unit: 'example.com/shop/cart', titles: [], outcome: 'failed' },
  ]);
});

describeWithPytest('the test step with pytest', (python) => {
  const hasCoverage = spawnSync(python, ['-c', 'import pytest_cov']).status === 0;
  const covered = {
    'idle.py': 'def idle():\n    return 1\n',
    'test_a.py':
      'import idle, os\ndef test_wobbles():\n    seen = os.path.exists("seen")\n    open("seen", "w").close()\n    assert seen\n',
    'test_b.py': 'def test_passes():\n    pass\n',
  };

  (hasCoverage ? test : test.skip)(
    "leaves coverage.py the first run's data, with no file of its own",
    async () => {
      const repo = repoOf(covered);
      await step(repo, `PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 ${python} -B -m coverage run -m pytest -p no:cacheprovider`);
      const json = execFileSync(python, ['-m', 'coverage', 'json', '-q', '-o', '-'], { cwd: repo.dir });
      const { files } = JSON.parse(json.toString());
      expect(Object.keys(files).filter((path) => !/-packages/.test(path))).toEqual(Object.keys(covered));
      expect(files['test_b.py'].missing_lines).toEqual([]);
    },
    timeLimit,
  );

  (hasCoverage ? test : test.skip)(
    'checks a coverage threshold after a flake, despite `--no-cov-on-fail`',
    async () => {
      const flags = '-p pytest_cov --cov=idle --cov-fail-under=100 --no-cov-on-fail';
      const { rules } = await step(repoOf(covered), `PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 ${python} -B -m pytest ${flags}`);
      expect(rules).toEqual(['test-run-failed', 'flaky-test']);
    },
    timeLimit,
  );

  test(
    'keeps a test red that another file breaks, in the next run too',
    async () => {
      const repo = repoOf({
        'test_a.py': 'import os\ndef test_litters():\n    os.environ["DIRTY"] = "1"\n',
        'test_b.py': 'import os\ndef test_trips():\n    assert not os.getenv("DIRTY")\n',
      });
      const command = `PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 ${python} -B -m pytest -p no:cacheprovider`;
      expect((await step(repo, command, { retries: 1 })).rules).toEqual(['order-dependent']);
      expect((await step(repo, command, { retries: 0 })).testsFailed).toBe(true);
    },
    timeLimit,
  );
});
