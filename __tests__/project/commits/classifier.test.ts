import { describe, expect, it } from '@jest/globals';
import { createClassifier } from '../../../src/project/commits/classifier.js';

const strict = createClassifier({ classifier: 'strict' });
const auto = createClassifier();

describe('both modes', () => {
  it.each([
    ['fix: typo', 'subject starts with "fix:"'],
    ['BUGFIX: totals', 'subject starts with "BUGFIX:"'],
    ['revert: totals', 'subject starts with "revert:"'],
    ['chore: retry the deploy', 'subject starts with "chore: retry"'],
    ['Chore: Re-run checks', 'subject starts with "Chore: Re-run"'],
    ['cart fix(T-001): totals', 'subject has "fix(T-001)"'],
    ['Fix(t014): totals', 'subject has "Fix(t014)"'],
    ['feat: totals\n\nThis corrects T-002a.', 'message says "corrects T-002a"'],
    ['test: totals\r\n\r\nA follow-up\r\nto T014', 'message says "follow-up to T014"'],
    ['\n\ndocs: a case missed in t-122', 'message says "missed in t-122"'],
  ])('count %j', (message, reason) => {
    expect(strict(message)).toEqual({ corrective: true, reason });
    expect(auto(message)).toEqual({ corrective: true, reason });
  });

  it.each([
    'feat: totals\n\nfix: rounding',
    'feat: totals\r\rfix(T-001): rounding',
    'feat: add prefix(T-001)',
    'feat: a follow-up to the review',
    'feat: a follow-up to T-shirt sizes',
    '',
    ' \r\n',
  ])('do not count %j', (message) => {
    expect(strict(message).corrective).toBe(false);
    expect(auto(message).corrective).toBe(false);
  });
});

describe('a subject that states its kind', () => {
  it.each([
    'fix(cart): totals',
    'fix(docs): typo',
    'fix!: totals',
    'bugfix(cart): totals',
    'revert(cart): totals',
    'hotfix: totals',
    'Hotfix for the login page',
    'chore(ci): retry',
    'Revert "feat: totals"',
    'fixup! feat: totals',
    'amend! feat: totals',
    'PROJ-12 fix: typo',
    '[web] T-001: fix(cart): totals',
    '🐛 Round totals',
    ':ambulance: Round totals',
    '[BUGFIX] Round totals',
  ])('only auto counts %j', (message) => {
    expect(auto(message).corrective).toBe(true);
    expect(strict(message).corrective).toBe(false);
  });

  it.each([
    'feat: fix the crash',
    'test(cart): fix totals\n\nFixes: 1a2b3c4d',
    '✨ feat: bug tracker',
    'chore: add retry',
  ])('takes %j at its word', (message) => {
    expect(auto(message)).toEqual({ corrective: false, reason: expect.stringContaining('conventional type') });
  });
});

describe('a subject borrowed from another commit or a branch', () => {
  it.each([
    ['squash! fix: totals', false],
    ['squash! feat: totals\n\nFix the rounding', true],
    ['Reapply "feat: totals"\n\nThis reverts commit 1a2b3c4d.', false],
    ['Reapply "fix: totals"', true],
    ['Merge "Fix totals" into main', true],
    ['Merge pull request #4 from ann/fix-totals\n\nRound totals', true],
    ['Merge pull request #4 from ann/fix_typo', false],
    ['Merge pull request #4 from ann/patch-1\n\nfix: totals', true],
    ['Merge pull request #4 from ann/patch-1 Fix totals', true],
    ["Merge branch 'main' into fix-totals", false],
  ])('%j: %s', (message, corrective) => {
    expect(auto(message).corrective).toBe(corrective);
  });
});

describe("users' patterns", () => {
  const patterns = { 'corrective-patterns': ['rework'], 'not-corrective-patterns': ['\\[planned\\]'] };

  it.each(['auto', 'strict'] as const)('win in %s mode, the not-corrective ones first', (mode) => {
    const classify = createClassifier({ classifier: mode, ...patterns });
    expect(classify('feat: rework totals')).toEqual({
      corrective: true,
      reason: 'matches the corrective pattern /rework/',
    });
    expect(classify('fix: rework totals\n\n[planned]').corrective).toBe(false);
  });
});

describe('huge messages', () => {
  // A pattern that backtracks would never finish these.
  it.each([' ', '\n', 'a', 'a: ', '[', '(', 'fix(', 'not fix ', 'Reapply "', 'Merge "', '✨', '\nAcked-by: x', '1.'])(
    'get a verdict with a short reason: %j repeated',
    (piece) => {
      const run = piece.repeat(200_000 / piece.length);
      for (const message of [`${run}x`, `Change totals\n${run}x`])
        expect(auto(message).reason.length).toBeLessThan(120);
    },
  );
});
