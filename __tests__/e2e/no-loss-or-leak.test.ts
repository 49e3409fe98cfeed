/* What only the real bundles show: the process's environment, its limits, and what reaches GitHub. */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { bundlePath, hindsight, runProcess } from '../support/bundles.js';
import { pullRequestEvent, pullRequestTargetEvent, scheduleEvent } from '../support/events.js';
import { GitHubStandIn } from '../support/github/stand-in.js';
import { runAction } from '../support/runner.js';
import { scratchFolder } from '../support/scratch.js';
import { TempRepo } from '../support/temp-repo.js';
import { parseCommands } from '../support/workflow-commands.js';

const [configPath, specPath, reportPath] = [
  '.github/hindsight.yml',
  'specs/cart/spec.md',
  'docs/test-readiness/drift.md',
];
const spec = (...wordings) =>
  `# Cart\n\n${wordings.map((text, index) => `- **AC-00${index + 1}:** ${text}\n`).join('')}`;

function create(files = {}) {
  const repo = TempRepo.create();
  repo.commit('Add the cart', {
    [specPath]: spec('A cart sums'),
    'cart.test.js': "it('AC-001 sums', () => {});\n",
    ...files,
  });
  return repo;
}

async function propose(base, change, { fork = false } = {}) {
  const repo = create(base);
  const github = await GitHubStandIn.start(repo);
  repo.git('switch', '--quiet', '--create', 'topic');
  repo.commit('Change the cart', change);
  return { github, pull: github.openPullRequest('topic', { fork }) };
}

describe("a failure's values", () => {
  // Plain letters: only its quotes tell that the first is a value, and only the environment that the second is secret.
  const [quoted, fromEnvironment] = ['correcthorse', 'batterystaple'];
  const env = { DB_PASSWORD: fromEnvironment };
  const junit = `<testsuite name="cart"><testcase file="cart.test.js" name="AC-001 sums"><failure message="AssertionError: assert '${quoted}' == 42 for ${fromEnvironment}"/></testcase>
    <testcase file="cart.test.js" name="connects to db://app:${quoted}@db as ${fromEnvironment}"><failure message="refused"/></testcase></testsuite>`;
  const files = { 'junit.xml': junit };
  const sent = (github) => JSON.stringify([github.comments, github.checkRuns]);

  test.each([
    ['drift', {}],
    ['regression-prioritization', { mode: 'record' }],
  ])('of %s stay in the log and the summary, unless failure-text is full', async (action, mode) => {
    const { github, pull } = await propose({}, { 'cart.test.js': "it('AC-001 sums', () => { sum(); });\n" });
    const options = { github, event: pullRequestEvent(github, pull), env, files };
    const inputs = { ...mode, junit: 'junit.xml' };
    const step = await runAction(action, { ...options, inputs });
    const outputs = ['report-file', 'html-file', 'json-file', 'sarif-file'].map((name) =>
      readFileSync(step.outputs[name], 'utf8'),
    );
    for (const text of [sent(github), ...outputs]) {
      expect(text).toMatch(/AssertionError: assert .+ == 42/);
      expect(text).not.toMatch(new RegExp(`${quoted}|${fromEnvironment}`));
    }
    for (const text of [step.stdout, step.summary]) expect(text).toContain(`'${quoted}' == 42 for ***`);

    await runAction(action, { ...options, inputs: { ...inputs, 'failure-text': 'full' } });
    expect(sent(github)).toContain(`'${quoted}' == 42 for ***`);
    expect(sent(github)).not.toContain(fromEnvironment);
  });

  test('reach neither the state nor a saved report', async () => {
    const [{ dir }, state] = [create(files), scratchFolder()];
    await hindsight(dir, ['record', '--junit', 'junit.xml', '--state', state], { env });
    await hindsight(dir, ['drift', '--junit', 'junit.xml', '--write'], { env });
    const stored = readdirSync(state, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.gz'))
      .map((name) => gunzipSync(readFileSync(join(state, name))).toString());
    for (const text of [stored.join(), readFileSync(join(dir, reportPath), 'utf8')]) {
      expect(text).toContain('AssertionError');
      expect(text).not.toMatch(new RegExp(`${quoted}|${fromEnvironment}`));
    }
  });
});

test.each([
  ['pull_request', pullRequestEvent, 'shallow'],
  ['pull_request', pullRequestEvent, 'full'],
  ['pull_request', pullRequestEvent, 'none'],
  ['pull_request_target', pullRequestTargetEvent, 'shallow'],
])('on %s, a change that deletes the config is judged by it (%#)', async (_, eventOf, checkout) => {
  const change = { [configPath]: null, [specPath]: spec('A cart sums', 'A cart empties') };
  const { github, pull } = await propose({ [configPath]: 'fail-on: warning\n' }, change);
  const step = await runAction('drift', { github, event: eventOf(github, pull), checkout });
  const { findings } = JSON.parse(readFileSync(step.outputs['json-file'], 'utf8'));
  expect([step.exitCode, ...findings.map(({ rule }) => rule)]).toEqual([1, 'check-loosened', 'orphaned-criterion']);
});

describe("a file at a report's path", () => {
  const notes = '# Our own notes\n';

  test("that is someone else's is not replaced by --write", async () => {
    const { dir } = create({ [reportPath]: notes });
    expect(await hindsight(dir, ['drift', '--write'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('`report-path`'),
    });
    expect(readFileSync(join(dir, reportPath), 'utf8')).toBe(notes);
  });

  test.each([{}, { 'report-pull-request': true }])(
    "that is someone else's is not replaced by a commit, with %j",
    async (inputs) => {
      const github = await GitHubStandIn.start(create({ [reportPath]: notes }));
      const refs = new Map(github.remote.refs);
      const { annotations } = await runAction('drift', { github, event: scheduleEvent(github), inputs });
      expect(annotations).toMatchObject([{ level: 'warning', message: expect.stringContaining('`report-path`') }]);
      expect(new Map(github.remote.refs)).toEqual(refs);
    },
  );

  (process.platform === 'win32' ? test.skip : test)('is still whole after a write that fails part-way', async () => {
    const repo = create({ [specPath]: spec(...Array(9).fill('A cart does one more thing')) });
    const path = join(repo.dir, reportPath);
    await hindsight(repo.dir, ['drift', '--write']);
    const before = readFileSync(path, 'utf8');
    const limited = ['-c', `trap '' XFSZ; ulimit -f 1; "$0" "$1" drift --write`, process.execPath, bundlePath('cli')];
    expect((await runProcess('sh', limited, { cwd: repo.dir })).stderr).toContain('cannot be written');
    expect([readFileSync(path, 'utf8'), readdirSync(dirname(path))]).toEqual([before, ['drift.md']]);
  });
});

(process.platform === 'win32' ? test.skip : test)(
  "a runner's log obeys nothing in coloured or plain output",
  async () => {
    const tests = { '::warning::a.test.js': '', '##[error]b.test.js': '' };
    const { dir } = create({ ...tests, [specPath]: spec('A cart sums', 'A job prints ##[error]oops') });
    const coloured = await hindsight(dir, ['drift', '--details'], { env: { FORCE_COLOR: '1' } });
    const list = await hindsight(dir, ['rank', '--runner', 'list']);
    const words = await hindsight(dir, ['rank', '--runner', 'jest'], { env: { TMPDIR: scratchFolder() } });
    expect(coloured.stdout).toMatch(/\[3\dm.*oops/);
    expect(list.stdout.trim().split('\n').sort()).toEqual([
      '"##\\133error]b.test.js"',
      './::warning::a.test.js',
      'cart.test.js',
    ]);
    expect(words.stdout).toMatch(/^--testSequencer=\S+\n$/);
    expect(parseCommands(coloured.stdout + list.stdout + words.stdout)).toEqual([]);
  },
);
