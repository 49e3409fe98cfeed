import { describe, expect, test } from '@jest/globals';
import { compareCriteria } from '../../../src/project/specs/changes.js';
import { idGrammar } from '../../../src/project/specs/ids.js';
import { readSpec } from '../../../src/project/specs/spec-document.js';
import { findWeakerWording } from '../../../src/project/specs/weakening.js';

describe('a new wording', () => {
  test.each([
    ['modal', 'A cart MUST expire', 'A cart MAY expire'],
    ['modal', 'The cart SHALL NOT leak', 'The cart SHOULD NOT leak'],
    ['modal', 'A cart should expire', 'A cart may expire'],
    ['modal', 'Users MUST be able to export', 'Users SHOULD be able to export'],
    ['modal', 'A reason is required', 'A reason is optional'],
    ['number', 'Search MUST answer within 200 ms', 'Search MUST answer within 2 seconds'],
    ['number', 'p95 latency < 500ms', 'p95 latency < 800ms'],
    ['number', 'A password has at least 12 characters', 'A password has at least eight characters'],
    ['number', '95% of searches succeed', '90% of searches succeed'],
    ['number', 'It MUST support up to 10,000 users', 'It MUST support up to 1,000 users'],
    ['number', 'Export MUST NOT take more than 1 minute', 'Export MUST NOT take more than 90 seconds'],
    ['number', 'WHEN idle THE cart SHALL expire within a day', 'WHEN idle THE cart SHALL expire within a week'],
    ['exception', 'Data MUST be encrypted', 'Data MUST be encrypted where possible'],
    ['exception', 'A login MUST be logged', 'A login MUST be logged, unless it is an admin'],
    ['clause', 'Data MUST be encrypted at rest and in transit', 'Data MUST be encrypted at rest'],
    ['clause', 'It MUST log the user, the time and the address', 'It MUST log the user and the address'],
    ['clause', 'It MUST sort orders and hide refunds', 'It MUST sort orders'],
    ['clause', 'Search MUST answer within 2 seconds', 'Search MUST answer'],
  ])('is weaker by its %s: "%s" to "%s"', (kind, was, now) => {
    expect(findWeakerWording(was, now)).toMatchObject({ kind, isSure: true });
    expect(findWeakerWording(now, was)).toBeUndefined();
  });

  test.each([
    ['It MUST show up to 5 recent orders', 'It MUST show up to 8 recent orders'],
    ['It MUST run unattended for cron jobs and release pipelines', 'It MUST run unattended'],
    ['It MUST parse the file and apply pending renames in order', 'It MUST parse the whole file'],
    ['Checkout takes under 2 minutes', 'A guest finishes checkout and the survey in under 5 minutes'],
  ])('may be weaker: "%s" to "%s"', (was, now) => {
    expect(findWeakerWording(was, now)?.isSure).toBe(false);
  });

  test.each([
    ['A cart MUST expire', 'A cart SHALL expire'],
    ['[Metric, e.g., "Users sign up in under 2 minutes"]', 'Users sign up within 30 minutes'],
    ['買い物かごは一日で期限切れになり、持ち主に通知される', 'An idle cart expires'],
    ['Its source MUST stay outside packages (e.g., not under shop/api/)', 'Its source MUST stay outside packages'],
    ['Users MUST be able to export', 'Users can export'],
    ['Guests MUST NOT pay', 'Guests may not pay'],
    ['A cart MUST expire', 'A cart MUST expire, and MAY warn first'],
    ['The server MUST NOT write', 'No call may write'],
    ['It MUST log each login, so audits are possible', 'It MUST log each login'],
    ['Carts MUST expire. Orders MUST have a date.', 'Carts SHALL lapse. Each order has a date. Notes are optional.'],
    ['Answer within 2 seconds', 'Answer within 2000 ms'],
    ['It MUST reject files over 10 MB', 'It MUST reject files over 5 MB'],
    ['It MUST show 10 rows', 'It MUST show 20 rows'],
    ['It MUST log each login, unless it is an admin', 'It MUST log each login'],
    ['It MUST send an email or a letter', 'It MUST send an email'],
    ['It MUST hash passwords (such as with bcrypt)', 'It MUST hash passwords'],
    ['It MUST save the cart and notify the owner', 'It MUST save the cart and email its buyer'],
    ['WHEN idle and offline THEN it SHALL sleep', 'WHEN idle THEN it SHALL sleep'],
  ])('is no weaker: "%s" to "%s"', (was, now) => {
    expect(findWeakerWording(was, now)).toBeUndefined();
  });
});

describe('compareCriteria', () => {
  const specs = (files: Record<string, string[]>) =>
    new Map(
      Object.entries(files).map(([path, wordings]) => {
        const text = wordings.map((wording, index) => `- **FR-${index + 1}**: ${wording}`).join('\n');
        return [path, readSpec(path, text, idGrammar())];
      }),
    );
  const changes = (before: Record<string, string[]>, after: Record<string, string[]>) =>
    compareCriteria(specs(before), specs(after)).map((change) =>
      [change.kind, change.before?.id, change.after?.id, change.weakening?.kind].filter(Boolean).join(' '),
    );
  const [expires, sums, hides] = ['An idle cart MUST expire', 'Totals MUST include tax', 'Prices MUST stay private'];

  test('renumbering, moving and archiving are moves', () => {
    expect(changes({ 'a.md': [expires, sums] }, { 'a.md': [sums], 'b.md': [`${expires}.`] })).toEqual([
      'moved FR-2 FR-1',
      'moved FR-1 FR-1',
    ]);
    expect(changes({ 'a.md': [expires] }, { 'archive/a.md': [expires] })).toEqual(['moved FR-1 FR-1']);
  });

  test.each([2, 600])('follows %i criteria that are moved and edited at once', (length) => {
    const all = (wording: (n: number) => string) => Array.from({ length }, (_, n) => wording(n + 100));
    const own = changes(
      { 'a.md': all((n) => `Part ${n} MUST ring`) },
      { 'b.md': all((n) => `Part ${n} MAY ring`).toReversed() },
    );
    expect(own).toEqual(all((n) => `edited FR-${n - 99} FR-${length + 100 - n} modal`));
    const alike = changes({ 'a.md': all(() => 'A part MUST ring') }, { 'b.md': all(() => 'A part MAY ring') });
    expect(alike).toEqual(all((n) => `edited FR-${n - 99} FR-${n - 99} modal`));
  });

  test('a clause that is split off is found in a long spec too', () => {
    const others = (end: string) => Array.from({ length: 120 }, (_, n) => `Part ${n + 100} MUST ring ${end}`);
    const split = ['Data MUST be encrypted at rest', 'Data MUST be encrypted in transit'];
    const found = changes(
      { 'a.md': ['Data MUST be encrypted at rest and in transit'] },
      { 'a.md': [...others('twice'), ...split] },
    );
    expect(found[0]).toBe('edited FR-1 FR-121');
  });

  test('follows a criterion that is renumbered and edited at once', () => {
    expect(changes({ 'a.md': [expires, sums] }, { 'a.md': [sums.replace('MUST', 'MAY'), hides] })).toEqual([
      'edited FR-2 FR-1 modal',
      'removed FR-1',
      'added FR-2',
    ]);
  });

  test('a clause that becomes a criterion of its own is not dropped', () => {
    const after = { 'a.md': ['Data MUST be encrypted at rest', 'Data MUST be encrypted in transit'] };
    expect(changes({ 'a.md': ['Data MUST be encrypted at rest and in transit'] }, after)).toEqual([
      'edited FR-1 FR-1',
      'added FR-2',
    ]);
  });
});
