import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { parse, stringify } from 'yaml';
import { isoDay } from '../../../src/core/wording.js';
import { runCommand } from '../../proof/sample-project.js';
import { inForm } from '../../../src/report/document.js';
import { pushEvent } from '../../support/events.js';
import { GitHubStandIn } from '../../support/github/stand-in.js';
import { runAction } from '../../support/runner.js';
import { scratchFolder } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';

const [cart, tax, configPath] = ['test/cart.test.js', 'test/tax.test.js', '.github/hindsight.yml'];
const inDays = (days: number) => isoDay(Date.now() / 1000 + days * 86_400);
const entry = { test: cart, name: 'adds', reason: 'Races', until: inDays(5) };
const configWith = (...quarantine: object[]) => ({
  [configPath]: stringify({ 'regression-prioritization': { quarantine } }),
});
const rulesOf = ({ findings }) => findings.map(({ rule, level }) => `${level} ${rule}`);

function shop(files = {}) {
  const repo = TempRepo.create();
  repo.commit('Start', { [cart]: '', [tax]: '', 'src/cart.js': '1', ...files });
  return repo;
}

/** Each case is `failure` or `flakyFailure` where given, and otherwise passes. */
function report(outcomes: Record<string, string> = {}) {
  const one = (file: string, name: string, time: number) =>
    `<testcase classname="shop" name="${name}" file="${file}" time="${time}">${outcomes[name] ? `<${outcomes[name]} message="expected the token &quot;tops3cret&quot;"/>` : ''}</testcase>`;
  return `<testsuite>${one(cart, 'adds', 1)}${one(cart, 'removes', 1)}${one(tax, 'rounds', 9)}</testsuite>`;
}

function record(repo: TempRepo, outcomes = {}, base?: string) {
  const junit = [scratchFolder({ 'r.xml': report(outcomes) })];
  return runCommand({ repo: repo.dir, base }, 'record', { junit, memory: false });
}

test('flaky cases are listed by their cost, with their owners', async () => {
  const repo = shop({ ...configWith(entry), CODEOWNERS: '* @all\ntax.* @acme/tax @kim\n' });
  await record(repo, { adds: 'flakyFailure', removes: 'flakyFailure' });
  await record(repo, { adds: 'flakyFailure', rounds: 'flakyFailure' });
  await record(repo);
  const { result, document } = await runCommand({ repo: repo.dir }, 'flaky');
  expect(result.tests).toMatchObject([
    {
      id: tax,
      name: 'shop › rounds',
      runs: 3,
      flakes: 1,
      lostMs: 9000,
      owners: ['@acme/tax', '@kim'],
      quarantined: false,
    },
    { id: cart, name: 'shop › adds', runs: 3, flakes: 2, lostMs: 4000, owners: ['@all'], quarantined: true },
    { id: cart, name: 'shop › removes', flakes: 1, lostMs: 2000, quarantined: false },
  ]);
  expect(result.lostMs).toBe(13_000);
  expect(inForm(document.blocks, 'blocks')).toContainEqual(expect.objectContaining({ kind: 'chart' }));
});

describe('a quarantine', () => {
  test('excuses its own case only, and the outputs count each kind', async () => {
    const recorded = await record(shop(configWith(entry)), {
      adds: 'failure',
      removes: 'failure',
      rounds: 'flakyFailure',
    });
    expect(rulesOf(recorded)).toEqual(['notice quarantined', 'warning new-failure', 'notice flaky-test']);
    expect(recorded.outputs).toEqual({ failed: '1', flaky: '1', quarantined: '1' });
  });

  const [excused, loosened, fails] = ['notice quarantined', 'warning check-loosened', 'error new-failure'];
  const ended = { ...entry, until: inDays(-1) };
  test.each([
    ['kept', [entry], [entry], [excused]],
    ['on its last day', [{ ...entry, until: inDays(0) }], undefined, [excused]],
    ['ended', [ended], [ended], [fails]],
    ['added', [], [entry], [loosened, fails]],
    ['renewed', [ended], [entry], [loosened, fails]],
    ['lengthened', [entry], [{ ...entry, until: inDays(50) }], [loosened, excused]],
    ['widened', [{ ...entry, name: 'removes' }], [{ ...entry, name: undefined }], [loosened, fails]],
    [
      'narrowed, shortened and reworded',
      [{ ...entry, name: undefined }],
      [{ ...entry, until: inDays(2), reason: 'Slow' }],
      [excused],
    ],
    ['removed', [entry], [], [fails]],
  ])('that a change has %s', async (_, base, own, rules) => {
    const repo = shop(configWith(...base));
    repo.git('checkout', '--quiet', '-b', 'change');
    repo.commit('Change', { 'src/cart.js': '2', ...configWith(...(own ?? base)) });
    expect(rulesOf(await record(repo, { adds: 'failure' }, 'main'))).toEqual(rules);
  });

  test('of a whole file does not excuse a file that does not load', async () => {
    const repo = shop(configWith({ ...entry, name: undefined }));
    const junit = [
      scratchFolder({
        'r.xml': `<testsuite><testcase name="${cart}" file="${cart}"><failure/></testcase></testsuite>`,
      }),
    ];
    expect(rulesOf(await runCommand({ repo: repo.dir }, 'record', { junit, memory: false }))).toEqual([
      'warning new-failure',
    ]);
  });

  test('is reported once it has ended, or names no test', async () => {
    const repo = shop(configWith(ended, { ...entry, test: 'gone.test.js' }));
    expect(rulesOf(await runCommand({ repo: repo.dir }, 'flaky'))).toEqual([
      'warning quarantine-ended',
      'notice quarantine-unused',
    ]);
  });

  test('is added once, and then renewed in place', async () => {
    const repo = shop();
    const quarantine = (typed) =>
      runCommand({ repo: repo.dir }, 'quarantine', { test: `./${cart}`, name: 'adds', ...typed });
    expect((await quarantine({ reason: 'First' })).result.file).toBe(configPath);
    await quarantine({ reason: 'Races', days: '5' });
    expect(parse(readFileSync(join(repo.dir, configPath), 'utf8'))).toEqual(parse(configWith(entry)[configPath]));
    await expect(quarantine({ test: 'test/crat.test.js', reason: 'Typo' })).rejects.toThrow(`Did you mean "${cart}"?`);
  });

  test("keeps the bytes of a monorepo's shared config", async () => {
    const before = Buffer.from('\ufeff# Café\r\nfail-on:   never # for now\r\n', 'utf16le');
    const repo = shop({ '.github/hindsight.yaml': before });
    const { result } = await runCommand({ repo: join(repo.dir, 'test') }, 'quarantine', {
      test: 'tax.test.js',
      reason: 'é',
    });
    const added = `regression-prioritization:\r\n  quarantine:\r\n    - test: tax.test.js\r\n      reason: é\r\n      until: ${inDays(30)}\r\n`;
    expect(readFileSync(join(repo.dir, 'test', result.file))).toEqual(
      Buffer.concat([before, Buffer.from(added, 'utf16le')]),
    );
  });
});

test('the action opens an issue without values, and only where it is asked to', async () => {
  const github = await GitHubStandIn.start(shop({ CODEOWNERS: '* @kim' }));
  const step = (inputs, files = {}) =>
    runAction('regression-prioritization', {
      github,
      event: pushEvent(github),
      files,
      inputs: { 'failure-text': 'full', 'commit-report': false, ...inputs },
    });
  const { outputs } = await step({ mode: 'record', junit: 'r.xml' }, { 'r.xml': report({ adds: 'flakyFailure' }) });
  expect(outputs).toMatchObject({ failed: '0', flaky: '1', quarantined: '0' });

  const refused = await step({ mode: 'report', 'flaky-issues': true });
  expect([refused.exitCode, refused.stdout]).toEqual([0, expect.stringContaining('`issues: write`')]);
  github.permissions.issues = 'write';
  expect((await step({ mode: 'report' })).summary).toContain('xychart-beta');
  expect(github.repository.issues).toEqual([]);

  await step({ mode: 'report', 'flaky-issues': true });
  expect(github.repository.issues).toMatchObject([{ title: `Flaky test: shop › adds (${cart})`, state: 'open' }]);
  expect(github.repository.issues[0].body).toMatch(/`@kim`[^]*expected the token/);
  expect(github.repository.issues[0].body).not.toContain('tops3cret');
}, 120_000);
