import { readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { hindsightJson, projectRoot, runProcess } from '../support/bundles.js';
import { describeWithPytest } from '../support/pytest.js';
import { runnerInputIn } from '../support/runner-input.js';
import { scratchFolder, type Files } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';

const timeLimit = 180_000;
const modules = join(projectRoot, 'node_modules');

// No runner would choose this order by itself: it follows neither the names nor the sizes.
const ranked = ['m', "it's (b)", 'z', 'a'];

interface Suite {
  pathOf(name: string): string;
  /** A test that appends its name to order.log. */
  sourceOf(name: string, passes: boolean): string;
}

const scriptSuite = (imports: string): Suite => ({
  pathOf: (name) => `tests/${name}.test.js`,
  sourceOf: (name, passes) => `${imports}
test('works', () => {
  appendFileSync('order.log', ${JSON.stringify(`${name}\n`)});
  expect(${passes}).toBe(true);
});
`,
});

function projectOf({ pathOf, sourceOf }: Suite, files: Files = {}) {
  const repo = TempRepo.create();
  repo.commit('add tests', {
    '.gitignore': 'node_modules\n*.xml\n*.log\n',
    ...files,
    ...Object.fromEntries(ranked.map((name) => [pathOf(name), sourceOf(name, name !== 'm')])),
  });
  return repo;
}

/** Teaches that the first test fails, and that each of the others is ten times slower than the one before. */
async function teach(repo: TempRepo, { pathOf }: Suite) {
  const cases = ranked.map(
    (name, place) =>
      `<testcase name="works" file="${pathOf(name)}" time="${10 ** place}">${place === 0 ? '<failure/>' : ''}</testcase>`,
  );
  repo.write({ 'earlier.xml': `<testsuite>${cases.join('')}</testsuite>` });
  await hindsightJson(repo.dir, ['record', '--junit', 'earlier.xml']);
}

const orderRun = (repo: TempRepo) => readFileSync(join(repo.dir, 'order.log'), 'utf8').trimEnd().split('\n');

async function expectRecorded(repo: TempRepo, { pathOf }: Suite) {
  const { result } = await hindsightJson(repo.dir, ['record', '--junit', 'junit.xml']);
  expect(result).toMatchObject({ testcases: 4, failed: 1, unmapped: 0, runs: 2 });
  expect(result.failures).toMatchObject([{ test: pathOf('m'), path: pathOf('m'), line: 4 }]);
}

async function sequencerFromCli(repo: TempRepo, runner: string): Promise<string> {
  const env = { TMPDIR: scratchFolder() };
  return (await hindsightJson(repo.dir, ['rank', '--runner', runner], { env })).result.sequencer;
}

/** A shard of two tests. Of the other two, one is in another shard and one was not ranked. */
async function sequencerOfShard(repo: TempRepo, runner: string, { pathOf }: Suite) {
  const selection = { tests: [pathOf('z'), pathOf("it's (b)")], leftOut: [pathOf('m')], takesUnranked: true };
  return (await runnerInputIn(repo.dir, runner, selection)).sequencer;
}

describe('Jest', () => {
  const suite = scriptSuite("const { appendFileSync } = require('node:fs');");
  const files = { 'package.json': '{"jest": {"transform": {}}}' };

  function jest(repo: TempRepo, sequencer: string) {
    const args = ['--runInBand', `--cacheDirectory=${scratchFolder()}`, `--reporters=${join(modules, 'jest-junit')}`];
    return runProcess(process.execPath, [join(modules, 'jest/bin/jest.js'), ...args, `--testSequencer=${sequencer}`], {
      cwd: repo.dir,
      env: { JEST_JUNIT_ADD_FILE_ATTRIBUTE: 'true' },
    });
  }

  it(
    'runs in the ranked order, and its report is recorded',
    async () => {
      const repo = projectOf(suite, files);
      await teach(repo, suite);
      expect(await jest(repo, await sequencerFromCli(repo, 'jest'))).toMatchObject({ exitCode: 1 });
      expect(orderRun(repo)).toEqual(ranked);
      await expectRecorded(repo, suite);
    },
    timeLimit,
  );

  it(
    "leaves out another shard's tests, and runs the unranked last",
    async () => {
      const repo = projectOf(suite, files);
      expect(await jest(repo, await sequencerOfShard(repo, 'jest', suite))).toMatchObject({ exitCode: 0 });
      expect(orderRun(repo)).toEqual(['z', "it's (b)", 'a']);
    },
    timeLimit,
  );
});

describe('Vitest', () => {
  // The tests pass only with the project's own config, which turns the globals on.
  const suite = scriptSuite("import { appendFileSync } from 'node:fs';");

  function vitest(repo: TempRepo, sequencer: string) {
    const args = ['run', '--no-file-parallelism', '--reporter=junit', '--outputFile=junit.xml', '--config', sequencer];
    return runProcess(process.execPath, [join(modules, 'vitest/vitest.mjs'), ...args], { cwd: repo.dir });
  }

  function withVitest(files: Files) {
    const repo = projectOf(suite, { 'package.json': '{}', ...files });
    repo.write({ 'node_modules/.keep': '' });
    symlinkSync(join(modules, 'vitest'), join(repo.dir, 'node_modules/vitest'), 'junction');
    return repo;
  }

  it(
    'runs in the ranked order, and its report is recorded',
    async () => {
      const repo = withVitest({
        'vitest.config.ts': `import { defineConfig } from 'vitest/config';
export default defineConfig(async () => ({ test: { globals: true as boolean, dir: __dirname + '/tests' } }));`,
      });
      await teach(repo, suite);
      expect(await vitest(repo, await sequencerFromCli(repo, 'vitest'))).toMatchObject({ exitCode: 1 });
      expect(orderRun(repo)).toEqual(ranked);
      await expectRecorded(repo, suite);
    },
    timeLimit,
  );

  it.each([
    [
      'a CommonJS config',
      { 'vite.config.cjs': "require('node:path');\nmodule.exports = { test: { globals: true } };" },
    ],
    ['a workspace file', { 'vitest.workspace.json': '[{ "test": { "name": "unit", "globals": true } }]' }],
  ])(
    "leaves out another shard's tests, with %s",
    async (_, files) => {
      const repo = withVitest(files);
      expect(await vitest(repo, await sequencerOfShard(repo, 'vitest', suite))).toMatchObject({ exitCode: 0 });
      expect(orderRun(repo)).toEqual(['z', "it's (b)", 'a']);
    },
    timeLimit,
  );
});

describeWithPytest('pytest', (python) => {
  const suite: Suite = {
    pathOf: (name) => `tests/test_${name}.py`,
    sourceOf: (name, passes) => `def test_works():
    with open("order.log", "a") as log:
        log.write(${JSON.stringify(`${name}\n`)})
    assert ${passes ? 'True' : 'False'}
`,
  };

  it(
    'runs in the ranked order, and its report is recorded',
    async () => {
      const repo = projectOf(suite);
      await teach(repo, suite);
      const env = { PYTHONPATH: dirname(await sequencerFromCli(repo, 'pytest')) };
      const args = ['-B', '-m', 'pytest', '-p', 'hindsight_order', '--junitxml=junit.xml'];
      expect((await runProcess(python, args, { cwd: repo.dir, env })).stdout).toContain('1 failed, 3 passed');
      expect(orderRun(repo)).toEqual(ranked);
      await expectRecorded(repo, suite);
    },
    timeLimit,
  );

  it(
    "follows the sequencer, and leaves out what pytest's own settings do",
    async () => {
      const repo = projectOf(suite, {
        'pytest.ini': '[pytest]\ntestpaths = tests\n',
        'docs/test_sample.py': 'broken(',
      });
      const env = { PYTHONPATH: dirname(await sequencerOfShard(repo, 'pytest', suite)) };
      const { stdout } = await runProcess(python, ['-B', '-m', 'pytest', '-p', 'hindsight_order'], {
        cwd: repo.dir,
        env,
      });
      expect(stdout).toContain('3 passed, 1 deselected');
      expect(orderRun(repo)).toEqual(['z', "it's (b)", 'a']);
    },
    timeLimit,
  );
});
