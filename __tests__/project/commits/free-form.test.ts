import { describe, expect, it } from '@jest/globals';
import { createClassifier } from '../../../src/project/commits/classifier.js';

const classify = createClassifier();
const filler = 'The table is read once and kept for the next caller. '.repeat(40);

describe('a free-form message is corrective', () => {
  it.each([
    ['net: Fix leak in open(). More to come', 'subject says "Fix leak in open()"'],
    ['Plug a memory leak', 'subject names a defect: "leak"'],
    ['Fix the colours of style()', 'subject says "Fix the colours of style()"'],
    ['Take the lock\n\nFixes: 1a2b3c4d5e ("Add totals")', 'body says "Fixes: 1a2b3c4d5e"'],
    ['Take the lock\n\nTotals drift. Fix this by\nlocking.', 'body says "Fix this by locking"'],
    ['Take the lock\n\nTwo writers race, and the import fails.', 'describes a defect: "race", "fails"'],
    [`Fix ${'the total '.repeat(8)}`, `subject says "Fix ${'the total '.repeat(5)}the…"`],
  ])('with the evidence quoted: %j', (message, reason) => {
    expect(classify(message)).toEqual({ corrective: true, reason });
  });

  it.each([
    'Fixed width of the sidebar',
    'Fixed header on small screens',
    'Correct the rounding',
    'Totals fix',
    'Fix #12',
    'Fix 1.2',
    'Bug 345 - Round totals',
    'Fix the build',
    'Fix tests',
    'Add export and fix totals',
    'Add tests and fix totals',
    'Update docs and fix totals',
    'Add a lock to avoid a crash',
    'Add missing include',
    'Use the correct index',
    'Resolve the login issue',
    'Work around a slow resolver',
    'Revert the new cache',
    'Login does not work on Safari',
    'Fix a typo that crashed the parser',
    'Fix comment parsing',
    'Fix date formatting',
    'Fix sorting when the comment is empty',
    "Don't crash on comments",
    'Keep whitespace in values\n\nThis fixes a crash in the reader.',
    'Take the lock\n\nCc: stable@example.org',
    `Take the lock  ${filler} This fixes the totals.`,
  ])('%j', (message) => {
    expect(classify(message).corrective).toBe(true);
  });

  it.each([
    'Corrige el total',
    'Correção do total',
    'Absturz behoben',
    'Corrigé le total',
    'Исправлена ошибка входа',
    '修复登录问题',
    'ログインの不具合を修正',
    '로그인 버그 수정',
  ])('in another language: %s', (message) => {
    expect(classify(message).corrective).toBe(true);
  });
});

describe('a free-form message is not corrective', () => {
  it.each([
    'Fix typo',
    'Typo fixes',
    'Fix a compiler warning',
    'Fix indentation',
    'Fixed README',
    'Fix wrong comment',
    'doc/setup: fix the example',
    '[docs] Fix the example',
    '📝 Fix the example',
    'Update documentation\n\nThe example was wrong and failed.',
    'Fix spelling\n\nFixes: 1a2b3c4d5e ("Add totals")',
    'Tippfehler behoben',
    '修复文档',
  ])('when it is about looks or prose: %j', (message) => {
    expect(classify(message).corrective).toBe(false);
  });

  it.each([
    'Use a fixed buffer',
    'Make columns fixed width',
    'Switch to fixed-point numbers',
    'Move the prefix to a fixture',
    'Pass --fix to the formatter',
    'Add auto-fix mode',
    'Add a revert button',
    'Add a repair mode',
    'Add a fix command for imports',
    'Resolve paths from the root',
    'Fix merge conflicts',
    'Show the address of the error page',
    'Update the bug report template',
    'Add crash screen',
    'Add error handling',
    'Handle upload failures',
    'Add a regression test for the login fix',
  ])('when a word has another sense: %j', (message) => {
    expect(classify(message).corrective).toBe(false);
  });

  it.each([
    'Add export (#4)\n\n* Add export\n\n* Fix tests',
    'Move totals\n\nThis does not fix the rounding.',
    'Move totals\n\nA later patch will fix the rounding.',
    'Move totals\n\nRounding was fixed in 2.1.',
    'Move totals\n\nSee 1a2b3c4d (cart: fix rounding, 2020-01-01).',
    'Move totals\n\nThis helps to catch bugs and prevents future regressions.',
    'Move totals\n\nSigned-off-by: Hang Li\nAcked-by: Bo Race',
    `Move totals\n\n${filler}An old bug caused this layout.`,
  ])('when the defect or repair is not its own: %j', (message) => {
    expect(classify(message).corrective).toBe(false);
  });

  it.each([
    'Export totals\n\nFixes: T002',
    'Export totals\n\nCloses #12',
    'Export totals\n\nFixes #12',
    'Export totals\n\nFixes #12\nResolves #13',
    'Add export, fixes #12',
    'Fixed #12 -- Added export',
  ])('when it only closes a ticket: %j', (message) => {
    expect(classify(message).corrective).toBe(false);
  });

  it.each([
    'Release 2.1.0',
    'v2.1.0',
    'Cart 2.1-rc1',
    '2.1.0 release',
    'Prepare release v2.1',
    'Version Packages',
    'Bump yaml from 2.0 to 2.1',
  ])('when it quotes a changelog: %s', (subject) => {
    expect(classify(`${subject}\n\n* Fix a crash`).corrective).toBe(false);
  });
});
