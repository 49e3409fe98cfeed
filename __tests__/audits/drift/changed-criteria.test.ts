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

  test('changes nothing when it is archived', async () => {
    const text = `## ADDED Requirements\n\n${added}`;
    const report = await change(
      { ...before, [delta]: text },
      { [delta]: null, [delta.replace('gifts', 'archive/gifts')]: text, [main]: before[main] + added },
    );
    expect([changes(report), report.findings]).toEqual([[], []]);
  });
});
