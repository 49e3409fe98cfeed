import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { hindsight, hindsightJson } from '../support/bundles.js';
import { commitsFor, planText } from '../support/planned-repo.js';
import { projectKinds } from '../support/project-kinds.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';

const workflowPath = '.github/workflows/hindsight.yml';
const configPath = '.github/hindsight.yml';
const read = (...path: string[]) => readFileSync(join(...path), 'utf8');

function repoWith(files) {
  const repo = TempRepo.create();
  repo.commitAll([{ message: 'Start', files }]);
  return repo;
}

test.each(Object.entries(projectKinds))('sets up %s', async (_, { files, folder = '.', runner }) => {
  const repo = repoWith(files);
  const project = join(repo.dir, folder);
  const { result } = await hindsightJson(project, ['init']);
  expect(result).toMatchObject({ runner, kept: [] });
  const [workflow, config] = result.files.map((path) => join(project, path));
  expect(workflow).toContain(join(repo.dir, '.github/workflows'));

  const { permissions, jobs } = parse(read(workflow));
  expect([permissions, jobs.change.permissions.contents]).toEqual([{}, 'read']);
  expect(jobs.change.steps.at(-1).with?.['working-directory'] ?? '.').toBe(folder);
  expect(jobs.test?.permissions.contents ?? null).toBe(result.testCommand && 'read');
  expect(result.testCommand !== null).toBe(Object.keys(files).length > 0);

  // Its suggestions must be valid too, once their comment signs are gone.
  const suggested = read(config).replace(/^# (?=[a-z ])/gm, '');
  repo.write({ [join(folder, configPath)]: suggested });
  expect((await hindsight(project, ['--audits', 'corrective-ratio'])).stderr).toBe('');
});

test('refuses a bare repository, and says that it is one', async () => {
  const { dir } = repoWith({ 'a.js': '' }).clone('--bare');
  expect(await hindsight(dir, ['init'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('is a bare') });
});

test.each([
  ['{ node: [20, 22] }', { matrix: { node: [20] } }, { 'test-command': 'npx jest', mutants: 10 }],
  ["'${{ fromJSON(vars.LEGS) }}'", undefined, undefined],
])('turns mutants on where the job for changes can install the project: %s', async (matrix, strategy, settings) => {
  const job = `runs-on: ubuntu-latest, strategy: { matrix: ${matrix} }, steps: [run: npm ci, run: npx jest]`;
  const { dir } = repoWith({
    'jest.config.js': '',
    'cart.test.js': '',
    '.github/workflows/ci.yml': `on: pull_request\njobs:\n  test: { ${job} }\n`,
  });
  await hindsightJson(dir, ['init']);
  const { change, repository } = parse(read(dir, workflowPath)).jobs;
  const installs = ({ steps }) => steps.some(({ run }) => run === 'npm ci');
  expect([change.strategy, installs(change), installs(repository)]).toEqual([strategy, Boolean(settings), false]);
  expect(parse(read(dir, configPath))['tdd-gate']).toEqual(settings);
});

test("runs the tests as the project's CI does, in a job that cannot write", async () => {
  const { dir } = repoWith({
    'package.json': '{"scripts": {"test": "jest", "test:ci": "jest --ci"}}',
    'cart.test.js': '',
    '.github/workflows/ci.yml': `on: [pull_request]
env: { TZ: UTC }
permissions: write-all
jobs:
  lint:
    runs-on: ubuntu-latest
    steps: [{ run: npm install jest }]
  unit:
    runs-on: macos-latest
    strategy: { matrix: { node: [22, 24] } }
    steps:
      - { uses: actions/checkout@v4, with: { submodules: true } }
      - { uses: actions/setup-node@v4, with: { node-version: '\${{ matrix.node }}' } }
      - run: |
          npm ci
          npm run test:ci -- --silent
        env: { DB: test }
      - run: npm publish
`,
  });
  await hindsightJson(dir, ['init']);
  const { jobs } = parse(read(dir, workflowPath));
  const strategy = { matrix: { node: [22, 24] } };
  expect(jobs.test).toMatchObject({
    'runs-on': 'macos-latest',
    strategy,
    env: { TZ: 'UTC' },
    permissions: { contents: 'read' },
    steps: [
      { with: { submodules: true, 'persist-credentials': false } },
      { uses: 'actions/setup-node@v4' },
      { run: 'npm ci' },
      { with: { mode: 'test', 'test-command': 'npm run test:ci -- --silent', store: false }, env: { DB: 'test' } },
      { uses: expect.stringContaining('upload-artifact') },
    ],
  });
  // The comment tells of retried tests only if their results are stored first. It is due after a failure too.
  expect(jobs.change).toMatchObject({ needs: ['test', 'record'], if: expect.stringContaining('!cancelled()') });
  expect([jobs.test.steps.at(-2).with.comment, jobs.change.steps.at(-1).with.comment]).toEqual([
    'never',
    expect.stringContaining('needs.test.outputs.comment'),
  ]);
  // A run that crashed has no failed test to count or to store.
  expect(jobs.test.outputs.comment).toContain("steps.hindsight.outcome == 'failure'");
  expect(jobs.change.steps.at(-1).with['test-result']).toBe('${{ needs.test.result }}');
  expect(jobs.record).toMatchObject({ strategy, permissions: { contents: 'write' } });
  expect(jobs.record.steps.map((step) => step.run ?? step.with.mode).filter(Boolean)).toEqual(['record']);
});

test.each([
  ['its usual steps', {}, {}, ['npm install --global --force corepack && pnpm install', 'pnpm run build']],
  [
    'the steps of its CI',
    { strategy: { matrix: { node: [22] } }, steps: [{ run: 'pnpm i && pnpm build' }, { run: 'pnpm -r test' }] },
    { node: [22] },
    ['pnpm i && pnpm build'],
  ],
])('gives each package of a monorepo a leg, after %s', async (_, job, matrix, runs) => {
  const { dir } = repoWith({
    ...projectKinds['a pnpm workspace'].files,
    '.github/workflows/ci.yml': JSON.stringify({ on: 'push', jobs: { job } }),
  });
  const said = (await hindsight(dir, ['init'])).stdout.replace(/\s+/g, ' ');
  const { jobs } = parse(read(dir, workflowPath));
  expect(jobs.test.steps.flatMap(({ run }) => run ?? [])).toEqual(runs);
  expect(jobs.test.steps.at(-2).with['test-command']).toBe('pnpm test');
  for (const { strategy, steps } of [jobs.test, jobs.record]) {
    expect(strategy.matrix).toEqual({ ...matrix, package: ['packages/cart', 'packages/tax'] });
    expect(steps.find((step) => step.with?.mode).with['working-directory']).toBe('${{ matrix.package }}');
  }
  expect(said).toMatch(/Keep running the tests of `?packages\/site/);
  expect(said).not.toContain('Remove the test step');
  expect(jobs.change.strategy?.matrix ?? {}).toEqual(matrix);
  expect(parse(read(dir, configPath))['tdd-gate']['test-command']).toBe('cd {package} && pnpm test');
});

test.each([
  ['index.js', { build: 'tsc -b' }, 'cd {package} && npm test'],
  ['dist/index.js', { build: 'tsc -b' }, 'npm run build && cd {package} && npm test'],
  ['dist/index.js', {}, undefined],
])("has the gate build a workspace only for a neighbour's output: %s, %j", async (main, scripts, command) => {
  const { dir } = repoWith({
    'package.json': JSON.stringify({ workspaces: ['*'], scripts }),
    'tax/package.json': JSON.stringify({ name: 'tax', main }),
    'tax/index.js': '',
    'cart/package.json': JSON.stringify({ dependencies: { tax: '*' }, scripts: { test: 'jest' } }),
    'cart/index.test.js': '',
  });
  await hindsightJson(dir, ['init']);
  expect(parse(read(dir, configPath))['tdd-gate']?.['test-command']).toBe(command);
});

test.each([
  ['runs at night', { schedule: [{ cron: '0 6 * * *' }] }, []],
  ['tests another repository', 'pull_request', [{ uses: 'actions/checkout@v4', with: { repository: 'acme/app' } }]],
])('does not copy a job that %s', async (_, on, steps) => {
  const other = JSON.stringify({ on, jobs: { other: { steps: [...steps, { run: 'pytest --other' }] } } });
  const { dir } = repoWith({ ...projectKinds.pytest.files, '.github/workflows/other.yml': other });
  expect((await hindsightJson(dir, ['init'])).result.testCommand).toMatch(/pytest$/);
});

test('overwrites nothing, and adds no second workflow or config under another name', async () => {
  const repo = repoWith({ [workflowPath]: 'name: Mine\n' });
  expect((await hindsightJson(repo.dir, ['init'])).result).toMatchObject({ files: [configPath], kept: [workflowPath] });
  expect(read(repo.dir, workflowPath)).toBe('name: Mine\n');

  const { dir } = repoWith({
    '.github/workflows/audit.yml': 'steps:\n  - uses: hindsight-ci/hindsight@v0\n',
    '.github/hindsight.yaml': 'fail-on: never\n',
  });
  expect((await hindsightJson(dir, ['init'])).result.files).toEqual([]);
});

test('watches the default branch, whichever is checked out', async () => {
  const repo = repoWith({});
  repo.git('branch', '--move', 'trunk');
  repo.git('switch', '--quiet', '--create', 'topic');
  await hindsightJson(repo.dir, ['init']);
  expect(parse(read(repo.dir, workflowPath)).on.push.branches).toEqual(['trunk']);
});

test.each([
  [commitsFor('T-001', 2, 0), ['ROADMAP.md']],
  [[], undefined],
])('names a plan in an unusual place only if commits cite it', async (commits, plan) => {
  const repo = repoWith({ 'ROADMAP.md': planText([['T-001', 'M1']]) });
  repo.commitAll([...commits, 'Go on']);
  await hindsightJson(repo.dir, ['init']);
  expect(parse(read(repo.dir, configPath))['corrective-ratio']?.plan).toEqual(plan);
});

test("--feature writes documents that the gate reads, and keeps a feature's first folder", async () => {
  const { dir } = repoWith({});
  const { result } = await hindsightJson(dir, ['init', '--feature', 'Cart totals']);
  expect(result.files[0]).toMatch(/^docs\/\d{6}-cart-totals\/p1-/);
  const gate = await hindsightJson(dir, ['tdd-gate']);
  expect(gate.result.features).toMatchObject([{ decision: 'pending' }]);
  expect(gate.findings.filter(({ level }) => level === 'error')).toEqual([]);

  const earlier = repoWith({ [result.files[0].replace(/\d{6}/, '240101')]: '# Mine\n' });
  const again = await hindsightJson(earlier.dir, ['init', '--feature', 'cart-totals']);
  expect(again.result.kept).toEqual([expect.stringContaining('240101-cart-totals')]);
});

test('outside a repository it writes nothing, and says why', async () => {
  expect(await hindsight(scratchFolder(), ['init'])).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining('not in a git repository'),
  });
});
