import { describe, expect, test } from '@jest/globals';
import type { Files } from '../../support/scratch.js';
import { TempRepo } from '../../support/temp-repo.js';
import { audit, cartPath, cartTests, loginPath, spec } from './project.js';

function change(before: Files, after: Files, message = 'Tidy') {
  const repo = TempRepo.create();
  repo.commitAll([
    { message: 'Start', files: before },
    { message, files: after },
  ]);
  return audit(repo.dir, { base: 'HEAD~1' });
}

const levelsOf = ({ findings }) => findings.map(({ rule, level }) => `${rule} ${level}`);
const [expires, sums] = ['An idle cart MUST expire', 'Totals MUST include tax'];
const start = { [cartPath]: spec([expires, sums]), 'a.test.ts': cartTests('AC-001') };

test('a weakened criterion is one finding with both wordings, tested or not', async () => {
  const report = await change(start, { [cartPath]: spec([expires, sums].map((text) => text.replace('MUST', 'MAY'))) });
  expect(levelsOf(report)).toEqual(['criterion-weakened warning', 'criterion-weakened warning']);
  expect(report.findings[0].message).toContain(`Was: "${expires}" Now: "An idle cart MAY expire"`);
  expect(report.result.changedCriteria[1]).toMatchObject({ change: 'edited', id: 'AC-002', weakened: 'modal' });
});

test.each([
  ['warning', 'Tidy', undefined],
  ['notice', 'Drop AC-002: billing adds the tax now', undefined],
  ['notice', 'Tidy', '(removed) Billing adds the tax now'],
])('a removal is a %s, with the message "%s" and %s in its place', async (level, message, wording) => {
  const report = await change(start, { [cartPath]: spec([expires, wording]) }, message);
  expect(levelsOf(report)).toEqual([`criterion-removed ${level}`]);
  expect(report.findings[0].message).toContain(sums);
});

test('a deleted spec is one finding', async () => {
  const report = await change({ ...start, [loginPath]: spec(['Lock', 'Hash']) }, { [loginPath]: null });
  expect(report.findings).toMatchObject([{ rule: 'criterion-removed', path: loginPath, line: 1 }]);
});

describe.each([
  ['archived', { [cartPath]: null, 'specs/archive/001-cart/spec.md': start[cartPath] }],
  ['superseded', { [cartPath]: spec([expires, sums], 'Status: Superseded') }],
])('a spec that is %s', (_, retire) => {
  const before = { ...start, [loginPath]: spec(['Lock']) };

  test('is no finding while its tests stay', async () => {
    expect(levelsOf(await change(before, retire))).toEqual([]);
  });

  test.each([
    ['warning', 'Tidy'],
    ['notice', 'Remove the cart'],
  ])('is a %s for the criterion whose test goes too, with the message "%s"', async (level, message) => {
    const report = await change(before, { ...retire, 'a.test.ts': null }, message);
    expect(levelsOf(report)).toEqual([`criterion-removed ${level}`]);
    expect(report.findings[0].message).toContain(expires);
  });
});

test('a criterion that moves as it loses its test is a warning, even in a draft', async () => {
  const draft = spec([expires, sums], 'Status: Draft');
  const moved = { [cartPath]: null, 'specs/001-basket/spec.md': draft, 'a.test.ts': null };
  expect(levelsOf(await change({ ...start, [cartPath]: draft }, moved))).toEqual(['orphaned-criterion warning']);
});

test('deleting the last spec is a finding too', async () => {
  const report = await change(start, { [cartPath]: null });
  expect(report.findings).toContainEqual(expect.objectContaining({ rule: 'criterion-removed', path: cartPath }));
});

test.each([
  ['notice', 'Remove spec 002'],
  ['notice', 'Drop the specs 001-003, which move to another repository'],
  ['warning', 'Remove specs 001 and 003'],
  ['warning', 'Remove 002 lines'],
])('a deleted spec is a %s with the message "%s"', async (level, message) => {
  const report = await change({ ...start, [loginPath]: spec(['Lock', 'Hash']) }, { [loginPath]: null }, message);
  expect(levelsOf(report)).toEqual([`criterion-removed ${level}`]);
});

test('the first spec in a while is not blamed for the tests of one that was deleted before', async () => {
  const repo = TempRepo.create();
  repo.commitAll([
    { message: 'Start', files: start },
    { message: 'Tidy', files: { [cartPath]: null } },
    { message: 'Plan', files: { [loginPath]: spec(['Lock']) } },
  ]);
  expect(levelsOf(await audit(repo.dir, { base: 'HEAD~1' }))).toEqual(['spec-not-started notice']);
});

describe('in a project that often leaves criteria uncited', () => {
  const backlog = Array.from({ length: 12 }, (_, index) => `The cart holds ${'very '.repeat(index)}many items`);
  const uncited = { ...start, [cartPath]: spec(backlog) };
  const feature = { [loginPath]: spec(['Lock']), 'src/login.ts': 'export const a = 1;\n' };

  test.each([feature, { [cartPath]: spec([...backlog, 'Lock']) }])('a new one is a notice', async (files) => {
    expect(levelsOf(await change(uncited, files))).toEqual(['orphaned-criterion notice']);
  });

  test.each(['fail-on: warning', 'drift:\n  levels: { AC: warning }'])('it is a warning with %j', async (config) => {
    const report = await change({ ...uncited, '.github/hindsight.yml': config }, feature);
    expect(levelsOf(report)).toEqual(['orphaned-criterion warning']);
  });

  test.each([
    ['notice', { 'b.test.ts': "it('holds items', () => {});" }],
    ['warning', { 'src/cart.ts': 'export const a = 1;\n' }],
  ])('those of its first spec are each a %s, when it comes with %j', async (level, files) => {
    const report = await change({ 'README.md': 'Shop' }, { [cartPath]: spec(backlog), ...files });
    expect(levelsOf(report)).toEqual(backlog.map(() => `orphaned-criterion ${level}`));
  });

  test.each([
    [7, 'notice', { 'b.test.ts': "it('holds items', () => {});" }],
    [7, 'warning', {}],
    [24, 'warning', { 'b.test.ts': "it('holds items', () => {});" }],
  ])('with %i cited and 5 uncited, a new one is a %s when it comes with %j', async (cited, level, files) => {
    const criteria = Array.from({ length: cited + 5 }, (_, index) => `The cart holds ${index} items`);
    const tests = criteria.slice(5).map((_, index) => `it('AC-${String(index + 1).padStart(3, '0')}', () => {});`);
    const report = await change(
      { [cartPath]: spec(criteria), 'a.test.ts': tests.join('\n') },
      { ...feature, ...files },
    );
    expect(levelsOf(report)).toEqual([`orphaned-criterion ${level}`]);
  });

  test('one that loses its test is a warning, which names the test', async () => {
    const report = await change(uncited, { 'a.test.ts': null });
    expect(levelsOf(report)).toEqual(['orphaned-criterion warning']);
    expect(report.findings[0]?.message).toContain('has no test that refers to it (`a.test.ts` did before this change)');
  });
});

test('a suppression mends nothing', async () => {
  const { result } = await change(start, {
    [cartPath]: spec([expires, sums], '<!-- drift:suppress AC-002 by hand -->'),
  });
  expect(result.mended).toEqual([]);
});

describe('an OpenSpec change', () => {
  const main = 'openspec/specs/cart/spec.md';
  const delta = 'openspec/changes/gifts/specs/cart/spec.md';
  const requirement = (title: string, text: string, ...scenarios: string[]) =>
    `### Requirement: ${title}\n\n${text}\n\n${scenarios.map((name) => `#### Scenario: ${name}\n\n- **THEN** ${name}\n\n`).join('')}`;
  const before = {
    [main]: requirement('Expiry', expires, 'Idle', 'Busy') + requirement('Tax', sums, 'Abroad'),
    'openspec/changes/other/specs/cart/spec.md': `## ADDED Requirements\n\n${requirement('Sharing', 'It SHALL share')}`,
  };
  const added = requirement('Gift cards', 'A cart SHALL take gift cards');
  const changes = ({ result }) => result.changedCriteria.map(({ change, id }) => `${change} ${id}`);

  test('is read where the pull request touches it, and its tests count', async () => {
    const report = await change(before, {
      [delta]: `## ADDED Requirements\n\n${added}`,
      'a.test.ts': "it('Gift cards', () => {});",
    });
    expect(changes(report)).toEqual(['added Gift cards']);
    expect([report.withStatus('covered'), report.result.summary.total]).toEqual([['cart Gift cards'], 6]);
  });

  test.each([
    [' ', 'notice'],
    ['x', 'warning'],
  ])('is due once its tasks are ticked: [%s]', async (tick, level) => {
    const tasks = `- [x] 1.1 Design\n- [${tick}] 1.2 Build`;
    const files = {
      [delta]: `## ADDED Requirements\n\n${added}`,
      'openspec/changes/gifts/tasks.md': tasks,
      'gift.ts': 'x',
    };
    expect(levelsOf(await change(before, files))).toEqual([`orphaned-criterion ${level}`]);
  });

  test('can weaken, remove and rename', async () => {
    const modified = `## MODIFIED Requirements\n\n${requirement('Expiry', expires.replace('MUST', 'MAY'), 'Idle')}`;
    const removed = '## REMOVED Requirements\n\n### Requirement: Tax\n\n**Reason**: Billing adds it\n';
    const report = await change(before, { [delta]: modified + removed });
    expect(levelsOf(report).sort()).toEqual([
      'criterion-removed notice',
      'criterion-removed warning',
      'criterion-weakened warning',
    ]);

    const renamed = '## RENAMED Requirements\n\n- FROM: `### Requirement: Tax`\n- TO: `### Requirement: Duty`\n';
    expect((await change(before, { [delta]: renamed })).findings).toEqual([]);
  });

  test('explains its removals when it is archived at once', async () => {
    const report = await change(before, {
      [delta.replace('gifts', 'archive/gifts')]:
        '## REMOVED Requirements\n\n### Requirement: Tax\n\n**Reason**: Billing',
      [main]: requirement('Expiry', expires, 'Idle', 'Busy'),
    });
    expect(levelsOf(report)).toEqual(['criterion-removed notice']);
  });

  test('is no warning when it is archived without being applied', async () => {
    const text = `## ADDED Requirements\n\n${added}`;
    const report = await change({ [delta]: text }, { [delta]: null, [delta.replace('gifts', 'archive/gifts')]: text });
    expect(levelsOf(report)).toEqual(['criterion-removed notice']);
  });

  test('changes nothing when it is archived', async () => {
    const text = `## ADDED Requirements\n\n${added}`;
    const report = await change(
      { ...before, [delta]: text },
      { [delta]: null, [delta.replace('gifts', 'archive/gifts')]: text, [main]: before[main] + added },
    );
    expect([changes(report), report.findings]).toEqual([[], []]);
  });
});
