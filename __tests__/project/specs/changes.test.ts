import { describe, expect, test } from '@jest/globals';
import { compareCriteria } from '../../../src/project/specs/changes.js';
import { idGrammar } from '../../../src/project/specs/ids.js';
import { readSpec } from '../../../src/project/specs/spec-document.js';
import { findWeakerWording } from '../../../src/project/specs/weakening/weaker-wording.js';

describe('a new wording', () => {
  test.each([
    ['modal', 'A cart MUST expire', 'A cart MAY expire'],
    ['modal', 'The cart SHALL NOT leak', 'The cart SHOULD NOT leak'],
    ['modal', 'A cart should expire', 'A cart may expire'],
    ['modal', 'Users MUST be able to export', 'Users SHOULD be able to export'],
    ['modal', 'A reason is required', 'A reason is optional'],
    ['modal', 'Admins have to confirm a deletion', 'Admins may confirm a deletion'],
    ['modal', 'The exporter signs each archive', 'The exporter MAY sign each archive'],
    ['modal', 'It MUST sign each archive', 'It MUST try to sign each archive'],
    ['modal', 'Guests cannot edit an order', 'Guests can edit an order'],
    ['modal', 'Plain HTTP is prohibited for webhooks', 'Plain HTTP is allowed for webhooks'],
    ['modal', 'All requests MUST be signed', 'Most requests MUST be signed'],
    ['modal', 'A revoked key MUST fail immediately', 'A revoked key MUST fail eventually'],
    ['modal', 'データを暗号化しなければならない', 'データを暗号化してもよい'],
    ['modal', '住所の入力は必須とする', '住所の入力は任意とする'],
    ['number', 'Pages MUST load in 2 seconds', 'Pages MUST load in 5 seconds'],
    ['number', 'Uptime MUST be 99.9%', 'Uptime MUST be 99.5%'],
    ['number', 'Keys have a minimum length of 32 bytes', 'Keys have a minimum length of 16 bytes'],
    ['number', 'It MUST sustain at least 1M events a day', 'It MUST sustain at least 500K events a day'],
    ['number', 'It MUST take at least 100 orders per second', 'It MUST take at least 100 orders per minute'],
    ['number', 'It MUST handle 1000 concurrent users', 'It MUST handle 200 concurrent users'],
    ['number', 'Logs MUST be kept for 90 days', 'Logs MUST be kept for 30 days'],
    ['number', 'A title has between 5 and 80 characters', 'A title has between 5 and 200 characters'],
    ['number', 'p99 latency is under 100 ms', 'p90 latency is under 100 ms'],
    ['number', '検索結果を500ミリ秒以内に表示する', '検索結果を２秒以内に表示する'],
    ['number', 'パスワードは12文字以上とする', 'パスワードは8文字以上とする'],
    ['number', 'Search MUST answer within 200 ms', 'Search MUST answer within 2 seconds'],
    ['number', 'p95 latency < 500ms', 'p95 latency < 800ms'],
    ['number', 'A password has at least 12 characters', 'A password has at least eight characters'],
    ['number', '95% of searches succeed', '90% of searches succeed'],
    ['number', 'It MUST support up to 10,000 users', 'It MUST support up to 1,000 users'],
    ['number', 'Export MUST NOT take more than 1 minute', 'Export MUST NOT take more than 90 seconds'],
    ['number', 'WHEN idle THE cart SHALL expire within a day', 'WHEN idle THE cart SHALL expire within a week'],
    ['exception', 'Data MUST be encrypted', 'Data MUST be encrypted where possible'],
    ['exception', 'A login MUST be logged', 'A login MUST be logged, unless it is an admin'],
    ['exception', 'Calls MUST use TLS', 'Calls MUST use TLS. This does not apply to health checks.'],
    ['exception', 'システムは通信を暗号化する', 'システムは可能な限り通信を暗号化する'],
    ['clause', 'Only admins can delete a project', 'Admins can delete a project'],
    ['clause', 'Guests MUST NOT read or modify orders', 'Guests MUST NOT modify orders'],
    ['clause', '注文を保存し、管理者にメールで通知する', '注文を保存する'],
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
    ['Calls MUST use TLS', 'Calls MUST use TLS where applicable'],
    ['It MUST NOT store card numbers', 'It MUST store card numbers'],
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
    ['Guests MUST NOT edit an order', 'Guests can’t edit an order'],
    ['It MUST support exporting orders', 'Orders can be exported'],
    ['The form MUST mark required fields', 'The form MUST mark optional fields'],
    ['The button MUST read "You must sign in"', 'The button MUST read "You can sign in"'],
    ['The fee MUST be 5% of the total', 'The fee MUST be 3% of the total'],
    ['Files larger than 10 MB MUST be compressed', 'Files larger than 5 MB MUST be compressed'],
    ['It MUST stack on screens under 600px', 'It MUST stack on screens under 768px'],
    ['It MUST list orders placed within 7 days', 'It MUST list orders placed within 30 days'],
    ['It MUST run on Node >= 20', 'It MUST run on Node >= 18'],
    ['It MUST cache prices, which keeps pages fast', 'It MUST cache prices'],
    ['It MUST save the draft. See the design notes.', 'It MUST save the draft.'],
    ['It MUST encrypt data, except logs and metrics', 'It MUST encrypt data, except logs'],
    ['It MUST sync.', 'It MUST sync. A failed agent is retried twice by the queue unless it is offline.'],
    ['10MB以上のファイルは圧縮する', '5MB以上のファイルは圧縮する'],
    ['ログインしている場合、履歴を表示する', '履歴を表示する'],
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

  test('an item that leaves a list is a dropped clause', () => {
    const log = (...items: string[]) => ({ 'a.md': [['The log MUST hold:', ...items].join('\n  - ')] });
    expect(changes(log('the user', 'the source address', 'the time'), log('the user', 'the time'))).toEqual([
      'edited FR-1 FR-1 clause',
    ]);
  });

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
