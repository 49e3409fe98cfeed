/* A check that follows the tests fails the step, although a flaky or quarantined case explains the exit code. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { regressionPrioritization } from '../../../src/audits/regression-prioritization/audit.js';
import { runInProcess } from '../../support/in-process.js';
import { scratchFolder, type Files } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';
import {
  goProject,
  jestProject,
  nodeTestProject,
  pytestProject,
  vitestProject,
  type TestProject,
} from '../../support/test-projects.js';

const timeLimit = 120_000;

/** `variables` say how the project's tests fail. Its red test is quarantined. */
async function step({ command, files, paths }: TestProject, more: Files, variables: string) {
  const quarantine = [{ test: paths.red, reason: 'Known', until: '2999-01-01' }];
  const config = { '.github/hindsight.yml': JSON.stringify({ 'regression-prioritization': { quarantine } }) };
  const repo = TempRepo.create();
  repo.commitAll([{ message: 'Start', files: { ...files, [paths.order]: null, ...config, ...more } }]);
  const line = `export MARKS=${scratchFolder()} ${variables} && ${command}`;
  const typed = { 'test-command': line, retries: variables.includes('FLAKE') ? 1 : 0, reach: false, memory: false };
  const { testsFailed, findings } = await runInProcess(regressionPrioritization, { repo: repo.dir }, typed);
  return { testsFailed, rules: findings.map(({ rule }) => rule), dir: repo.dir };
}

const describeFor = ({ isInstalled }: TestProject) =>
  isInstalled && process.platform !== 'win32' ? describe : describe.skip;

// It objects only if the run had the green and the flaky file, and no failure.
const afterWholeRun = `const log = process.env.MARKS + '/log';
const ran = fs.readFileSync(log, 'utf8');
fs.writeFileSync(log, '');
const objects = process.env.OBJECT && /green/.test(ran) && /flaky/.test(ran);`;

const checks: [string, TestProject, Files][] = [
  [
    'a plugin of pytest',
    pytestProject,
    {
      'conftest.py': `import os
def pytest_sessionfinish(session, exitstatus):
    if os.getenv("OBJECT") and exitstatus == 0 and {"test_passes", "test_wobbles"} <= {item.name for item in session.items}:
        session.exitstatus = 1
`,
    },
  ],
  [
    'an installed plugin of pytest, in another module than its hook',
    pytestProject,
    {
      'conftest.py': `import os, sys
sys.path.append(os.path.join(os.path.dirname(__file__), "site-packages"))
pytest_plugins = ["guard.hooks"]
`,
      'site-packages/guard/__init__.py': '',
      'site-packages/guard/hooks.py': `from guard.verdict import judge
def pytest_sessionfinish(session, exitstatus):
    judge(session, exitstatus)
`,
      'site-packages/guard/verdict.py': `import os
def judge(session, status):
    if os.getenv("OBJECT") and status == 0 and {"test_passes", "test_wobbles"} <= {item.name for item in session.items}:
        session.exitstatus = 1
`,
    },
  ],
  [
    'a reporter of Jest',
    jestProject,
    {
      'package.json': '{"jest": {"transform": {}, "reporters": ["default", "./check.js"]}}',
      'check.js': `const fs = require('node:fs');
module.exports = class { getLastError() { ${afterWholeRun}\nreturn objects ? new Error('leak') : undefined; } };`,
    },
  ],
  [
    "Vitest's global teardown",
    vitestProject,
    {
      'unit.config.mjs': String(vitestProject.files['unit.config.mjs']).replace(
        'globals',
        "globalSetup: './check.mjs', $&",
      ),
      'check.mjs': `import fs from 'node:fs';
export function teardown() { ${afterWholeRun}\nif (objects) process.exitCode = 1; }`,
    },
  ],
];

for (const [name, project, check] of checks) {
  describeFor(project)(name, () => {
    test(
      'is heard behind a flake and a quarantined case',
      async () => {
        expect(await step(project, check, 'FLAKE=1 BREAK=1 OBJECT=1')).toMatchObject({
          testsFailed: true,
          rules: ['test-run-failed', 'flaky-test', 'quarantined'],
        });
      },
      timeLimit,
    );

    test(
      'fails nothing if it has no objection',
      async () => {
        expect(await step(project, check, 'BREAK=1')).toMatchObject({ testsFailed: false, rules: ['quarantined'] });
      },
      timeLimit,
    );
  });
}

describeFor(pytestProject)('pytest', () => {
  test.each([
    ['session', true],
    ['module', true],
    ['function', false],
  ])(
    'blames the teardown of a %s fixture on a quarantined case only if it is its own',
    async (scope, isShared) => {
      const red = `import pytest
@pytest.fixture(scope="${scope}")
def pool():
    yield
    raise RuntimeError("leak")
def test_breaks(pool):
    assert False
`;
      const { testsFailed, rules } = await step(pytestProject, { [pytestProject.paths.red]: red }, 'BREAK=1');
      expect([testsFailed, rules]).toEqual([isShared, ['quarantined', ...(isShared ? ['new-failure'] : [])]]);
    },
    timeLimit,
  );
});

const testMain = 'func TestMain(m *testing.M) { if m.Run() != 0 || os.Getenv("OBJECT") != "" { os.Exit(1) } }';
const unitChecks: [string, TestProject, string][] = [
  ["Go's TestMain", goProject, `func TestOther(t *testing.T) {}\n${testMain}`],
  ["Go's TestMain, in a package with no other test", goProject, testMain],
  [
    'an exit code that a file sets under `node --test`',
    nodeTestProject,
    "test('other', () => {});\nprocess.on('exit', () => { if (process.env.OBJECT) process.exitCode = 1; });",
  ],
];

for (const [name, project, check] of unitChecks) {
  describeFor(project)(name, () => {
    test.each([
      ['is heard behind a quarantined case', 'OBJECT=1', true],
      ['fails nothing if it has no objection', '', false],
    ])(
      '%s',
      async (_, variables, testsFailed) => {
        const { files, paths } = project;
        const more = { [paths.red]: `${String(files[paths.red])}\n${check}\n`, [paths.flaky]: null };
        expect(await step(project, more, `BREAK=1 ${variables}`)).toMatchObject({ testsFailed });
      },
      timeLimit,
    );
  });
}

describeFor(goProject)('Go', () => {
  test.each([
    ['is heard', 'OBJECT=1', true],
    ['fails nothing if it has no objection', '', false],
  ])(
    'TestMain %s, where another case fails only when it is run again',
    async (_, variables, testsFailed) => {
      const { files, paths } = goProject;
      const once = 'func TestOnce(t *testing.T) { if os.Mkdir(os.Getenv("MARKS")+"/once", 0o700) != nil { t.Fail() } }';
      const more = { [paths.red]: `${String(files[paths.red])}\n${once}\n${testMain}\n`, [paths.flaky]: null };
      expect(await step(goProject, more, `BREAK=1 ${variables}`)).toMatchObject({ testsFailed });
    },
    timeLimit,
  );

  test.each([
    ['is heard', 'OBJECT=1', true],
    ['fails nothing if it has no objection', '', false],
  ])(
    "TestMain %s, where a passing case has the name of another package's quarantined one",
    async (_, variables, testsFailed) => {
      const { files, paths } = goProject;
      const quarantine = [paths.red, 'other/a_test.go'].map((test) => ({ test, reason: 'Known', until: '2999-01-01' }));
      const more = {
        '.github/hindsight.yml': JSON.stringify({ 'regression-prioritization': { quarantine } }),
        [paths.red]: `${String(files[paths.red])}\n${testMain}\n`,
        'other/a_test.go':
          'package other\nimport "testing"\nfunc TestBreaks(t *testing.T) {}\nfunc TestElse(t *testing.T) { t.Fail() }\n',
      };
      expect(await step(goProject, more, `BREAK=1 ${variables}`)).toMatchObject({ testsFailed });
    },
    timeLimit,
  );
});

const anyCommand: TestProject = {
  ...nodeTestProject,
  command: 'sh run.sh {junit} {files}',
  files: {
    'test/flaky.test.js': '',
    'test/green.test.js': '',
    'run.sh': `report=$1; shift
for file; do
  failure=; [ $file = test/flaky.test.js ] && mkdir $MARKS/seen && failure='<failure message="first"/>' && status=1
  cases="$cases<testcase file='$file' name='it'>$failure</testcase>"
done
echo "<testsuite>$cases</testsuite>" | tee "$report" > own.xml
[ $# = 2 ] && [ -n "$OBJECT" ] && status=1
exit \${status:-0}`,
  },
};

describeFor(anyCommand)('any command', () => {
  test('is heard behind a flake', async () => {
    expect(await step(anyCommand, {}, 'FLAKE=1 OBJECT=1')).toMatchObject({ testsFailed: true });
  });

  test('names a file that it reports on the default branch, and no longer does', async () => {
    const { dir } = await step(anyCommand, {}, 'FLAKE=');
    const typed = { 'test-command': 'true {files} && sh run.sh {junit} test/green.test.js', memory: false };
    const { findings } = await runInProcess(regressionPrioritization, { repo: dir }, typed);
    expect(findings).toMatchObject([{ rule: 'tests-missing', message: expect.stringContaining('flaky.test.js') }]);
  });

  test("keeps the first run's own report", async () => {
    const { testsFailed, dir } = await step(anyCommand, {}, 'FLAKE=1');
    expect([testsFailed, readFileSync(join(dir, 'own.xml'), 'utf8')]).toEqual([
      false,
      expect.stringMatching(/first.*green/),
    ]);
  });
});

// The quarantined case fails in the first FAILURES runs. The last check, like Vitest's of coverage, needs a green run.
const oneFile: TestProject = {
  ...anyCommand,
  files: {
    [anyCommand.paths.red]: '',
    'run.sh': `echo >> $MARKS/runs
[ $(wc -l < $MARKS/runs) -le $FAILURES ] && failure='<failure message="again"/>'
echo "<testsuite><testcase file='${anyCommand.paths.red}' name='it'>$failure</testcase></testsuite>" > $1
[ -n "$failure" ] && exit 1
[ -z "$OBJECT" ] || { echo "$OBJECT"; exit 1; }`,
  },
};

describeFor(oneFile).each(['sh run.sh {junit}', 'sh run.sh {junit} {files}'])(
  '`%s`, which can leave nothing out',
  (command) => {
    test.each([
      ['FAILURES=2', false],
      ['FAILURES=2 OBJECT=leak', true],
      ['FAILURES=1 OBJECT="ERROR: Coverage for lines"', true],
      ['FAILURES=9 OBJECT=leak', true],
    ])('is green only once it has ended well: %s', async (variables, testsFailed) => {
      expect(await step({ ...oneFile, command }, {}, variables)).toMatchObject({ testsFailed });
    });
  },
);

describeFor(pytestProject)('pytest behind a script', () => {
  test.each([
    ['true', false],
    ['false', true],
  ])(
    'leaves the quarantined case out, and goes on to `%s`',
    async (check, testsFailed) => {
      const more = {
        'check.sh': `${pytestProject.command} && ${check}`,
        [pytestProject.paths.red]: 'class TestCart:\n    def test_breaks(self):\n        assert False\n',
      };
      expect(await step({ ...pytestProject, command: 'sh check.sh' }, more, 'BREAK=1')).toMatchObject({ testsFailed });
    },
    timeLimit,
  );
});
