import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { detectRunner, recogniseCommand, scriptCommands } from '../../src/runners/detect.js';
import { parseGoCommand } from '../../src/runners/go-command.js';
import { runnerNamed } from '../../src/runners/runners.js';
import { workTree } from '../../src/sources/files/work-tree.js';
import { runProcess } from '../support/bundles.js';
import { runnerInputIn } from '../support/runner-input.js';
import { scratchFolder, type Files } from '../support/scratch.js';

function inputFor(
  runner: string,
  tests: string[],
  { leftOut = [] as string[], files = {} as Files, takesUnranked = true } = {},
) {
  return runnerInputIn(scratchFolder(files), runner, { tests, leftOut, takesUnranked });
}

describe("a runner's arguments", () => {
  it.each([
    ['xargs', (text: string) => runProcess('xargs', ['printf', '%s\\n'], { input: text })],
    ['a shell', (text: string) => runProcess('sh', ['-c', `printf '%s\\n' ${text}`])],
  ])('pass through %s unchanged', async (_, run) => {
    const tests = ['a b.py', "it's.py", '$(echo no).py', '`echo no`;*.py', '"é\\".py'];
    const { text } = await inputFor('pytest', [], { leftOut: tests });
    expect((await run(text)).stdout.trimEnd().split('\n')).toEqual(tests.map((path) => `--ignore=${path}`));
  });

  it('name what the runner cannot be given', async () => {
    expect(await inputFor('pytest', ['b.test.js', 'test_a.py', '[id]/test_b.py'])).toMatchObject({
      notes: [expect.stringContaining('2 tests that it cannot be given: b.test.js and [id]/test_b.py')],
    });
    expect(await inputFor('list', ['b c', 'two\nlines', 'a'])).toMatchObject({
      text: 'b c\na\n',
      notes: [expect.any(String)],
    });
  });

  it.each([
    ['jest', 'a.test.js', /^--testSequencer=\S+\n$/],
    ['vitest', 'a.test.js', /^--config=\S+\n$/],
    ['pytest', 'test_a.py', /^$/],
    ['maven', 'ATest.java', /^$/],
    ['gradle', 'ATest.java', /^$/],
  ])('name no test for %s, which finds its own', async (runner, test, text) => {
    expect((await inputFor(runner, [test], { files: { [test]: '' } })).text).toMatch(text);
  });

  it("give Go its packages in order, and skip only other files' tests", async () => {
    const files = {
      'b/x_test.go': 'func TestX(t *testing.T) {}\n',
      'b/y_test.go': 'func TestY(t *testing.T) {}\nfunc TestShared(t *testing.T) {}\nfunc TestMain(m *testing.M) {}\n',
      'main_test.go': 'func TestShared(t *testing.T) {}\n',
      'c/z_test.go': 'func TestZ(t *testing.T) {}\n',
    };
    const tests = ['b/x_test.go', 'main_test.go'];
    expect((await inputFor('go', tests, { files })).text).toBe('./b . ./...\n');
    expect((await inputFor('go', tests, { files, leftOut: ['b/y_test.go', 'c/z_test.go'] })).text).toBe(
      "'-skip=^(TestY)$' ./b .\n",
    );
  });

  it('name no package that `./...` passes over', async () => {
    const files = {
      'e2e/x_test.go': '//go:build e2e\n\npackage e2e\n',
      'win/x_windows_test.go': '',
      '_old/x_test.go': '',
      'tools/x_test.go': '',
    };
    const { text } = await inputFor('go', Object.keys(files), { files: { ...files, 'tools/go.mod': '' } });
    expect(text).toBe('./e2e/... ./win/... ./...\n');
  });

  const files = {
    'src/test/java/shop/CartTest.java': 'package shop;\n\n@With(a(1)) public class CartTest {\n  class Empty {}\n}\n',
    'src/test/java/shop/PayIT.java': 'package shop;\nclass PayIT {}\n',
    'src/test/kotlin/Checks.kt': 'package shop.pay\n\n@Tag("a") class OneTest\ninternal class TwoTest\n',
  };

  it.each([
    ['maven', /^-Dsurefire.excludesFile=(\S+) -Dfailsafe.excludesFile=\1\n$/],
    ['gradle', /^--init-script=\S+\n$/],
  ])('make %s exclude the classes that the other files declare', async (runner, expected) => {
    const [own, ...leftOut] = Object.keys(files);
    const { text, folder } = await inputFor(runner, [own], { files, leftOut });
    expect(text).toMatch(expected);
    const lines = readFileSync(join(folder, `${runner}-excludes.txt`), 'utf8')
      .trimEnd()
      .split('\n');
    const classes = ['shop/PayIT', 'shop/pay/OneTest', 'shop/pay/TwoTest'];
    expect(lines).toEqual(classes.flatMap((name) => [`${name}.class`, `${name}$*.class`]));
  });
});

it.each([
  ['go test ./...', ['./...']],
  ['CGO_ENABLED=0 go test -race -tags e2e -run "A B" ./a ./b -update now -args x', ['./a', './b']],
  ['go test -timeout 5m $(go list ./... | grep -v gen) 2>&1', ['$(go list ./... | grep -v gen)']],
  ['go test -v', []],
  ['gotestsum --junitfile junit.xml', ['./...']],
  ['gotestsum --format dots -- -count 1 ./a', ['./a']],
])('the packages of `%s` are %j', (command, packages) => {
  expect(parseGoCommand(command)?.packages).toEqual(packages);
});

describe("Jest's sequencer", () => {
  const found = ['new.js', 'a.js', "it's `${b}`.js", 'deferred.js', 'c.js'].map((name) => ({
    path: `D:\\ci\\${name}`,
  }));

  async function load(takesUnranked: boolean) {
    const { sequencer } = await inputFor('jest', ['c.js', "it's `${b}`.js", 'a.js'], {
      leftOut: ['deferred.js'],
      takesUnranked,
    });
    return new (createRequire(import.meta.url)(sequencer))();
  }
  const placesOf = (tests: typeof found) => tests.map((test) => found.indexOf(test));

  it('orders a project that is in another folder, and runs unranked files in one shard only', async () => {
    expect(placesOf((await load(true)).sort(found))).toEqual([4, 2, 1, 0]);
    expect(placesOf((await load(false)).sort(found))).toEqual([4, 2, 1]);
  });

  it("deals the files out to Jest's own shards by path, whatever the order", async () => {
    const sequencer = await load(true);
    expect([1, 2].map((shardIndex) => placesOf(sequencer.shard(found, { shardIndex, shardCount: 2 })))).toEqual([
      [0, 1, 3],
      [2, 4],
    ]);
  });
});

describe('detectRunner', () => {
  const both = '"devDependencies": {"jest": "1", "vitest": "1"}';

  it.each<[string, Files, string[]]>([
    ['jest', { 'package.json': '{"devDependencies": {"jest": "1"}}' }, ['a.test.js']],
    ['vitest', { 'package.json': `{"scripts": {"test": "vitest run"}, ${both}}`, 'jest.config.js': '' }, ['a.test.ts']],
    ['vitest', { 'package.json': `{${both}}`, 'vitest.config.ts': '' }, ['a.test.ts']],
    ['list', { 'package.json': `{${both}}` }, ['a.test.ts']],
    ['mocha', { 'package.json': '{"scripts": {"test": "mocha"}}' }, ['test/a.js']],
    ['jest', { 'package.json': '{"scripts": {"test": "react-scripts test && eslint ."}}' }, ['a.test.js']],
    ['pytest', { 'pyproject.toml': '[tool.pytest]', 'jest.config.js': '' }, ['test_a.py', 'test_b.py', 'a.test.js']],
    ['list', { 'pyproject.toml': '' }, ['test_a.py']],
    ['go', { 'go.mod': '' }, ['a_test.go']],
    ['maven', { 'pom.xml': '' }, ['ATest.java']],
    ['gradle', { 'settings.gradle.kts': '' }, ['ATest.kt']],
    ['list', { 'pom.xml': '', 'build.gradle': '' }, ['ATest.java']],
    ['list', { 'go.mod': '' }, []],
  ])('says %s for %j', async (runner, files, tests) => {
    expect((await detectRunner(workTree(scratchFolder(files)), tests))?.name ?? 'list').toBe(runner);
  });
});

describe('recogniseCommand', () => {
  const scripts = new Map(
    Object.entries({
      test: 'react-scripts test',
      unit: 'tsc && vitest',
      ci: 'yarn unit',
      all: 'npm run unit',
      loop: 'yarn loop',
    }),
  );

  it.each([
    ['react-scripts test', 'jest'],
    ['npm test', 'jest'],
    ['CI=1 npm t', 'jest'],
    ['pnpm run -s unit', 'vitest'],
    ['npm run ci', 'vitest'],
    ['yarn jest 2>&1', 'jest'],
    ['node "node_modules/jest/bin/jest.js"', 'jest'],
    ['npx vitest@3 run &> log.txt', 'vitest'],
    ['uv run pytest tests/jest', 'pytest'],
    ['node --test', 'node:test'],
    ['go test ./...', 'go'],
    ['go test -run "A|B" $(go list ./... | grep -v gen)', 'go'],
    ['./mvnw verify', 'maven'],
    ['./gradlew test', 'gradle'],
    ['npm run all', undefined],
    ['npm run loop', undefined],
    ['bun test', undefined],
    ['node scripts/jest-setup.js', undefined],
    ['jest && eslint .', undefined],
    ['jest | tee log.txt', undefined],
  ])('arguments added to `%s` reach %s', (command, runner) => {
    expect(recogniseCommand(command, scripts).runner?.name).toBe(runner);
  });

  it('has npm pass arguments on', () => {
    const lines = ['npm test', 'npm test -- --ci', 'yarn test'].map((one) => recogniseCommand(one, scripts).line);
    expect(lines).toEqual(['npm test --', 'npm test -- --ci', 'yarn test']);
  });
});

it.each<[string, Files]>([
  ['npm test', {}],
  ['pnpm test', { 'pnpm-lock.yaml': '' }],
  ['yarn test', { 'web/package.json': '{"packageManager": "yarn@4.1.0"}' }],
  ['bun run test', { 'web/bun.lock': '' }],
])('the test script of a workspace package is run by `%s`', async (command, files) => {
  const root = scratchFolder({ 'web/package.json': '{}', ...files });
  expect((await scriptCommands(join(root, 'web'), 'web/'))('test')).toBe(command);
});

it.each([
  ['vitest', [String.raw`--testNamePattern=^(?:Cart (?:> )?adds \(1\))$`, 'a']],
  ['mocha', [String.raw`--grep=^(?:Cart (?:> )?adds \(1\))$`, 'a']],
])('%s is told which cases to run again', (name, args) => {
  expect(runnerNamed(name)?.report?.cases?.([{ file: 'a', titles: ['Cart', 'adds (1)'] }])).toEqual(args);
});
