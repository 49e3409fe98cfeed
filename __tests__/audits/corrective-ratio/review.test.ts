import { describe, expect, test } from '@jest/globals';
import { faultIn } from '../../../src/audits/corrective-ratio/review/fix-subjects.js';
import { commitsFor } from '../../support/planned-repo.js';
import { audit, repoWith, textOf, writePlan } from './project.js';

const plan = writePlan([
  ['T-001', 'M1', 'src/cart.ts'],
  ['T-002', 'M1', 'src/tax.ts'],
]);
const reviewOf = async (...commits) =>
  (await audit(repoWith(plan, ...commitsFor('T-002', 3, 0), ...commits))).result.milestones[0];
const build = (files = {}) => ({ message: 'feat: T-001', files });
const fix = (words, files = {}) => ({ message: `fix(T-001): ${words}`, files });
const squash = (title, subjects, files = {}) => ({ message: [title, ...subjects].join('\n\n* '), files });
const long = Array.from({ length: 1001 }, (_, line) => `call(${line});\n`).join('');
const cart = (text) => ({ 'src/cart.ts': text });

describe('the root cause of a task with two fixes', () => {
  test.each([
    ['oversized-task', build(cart(long)), fix('a', cart(`a();\n${long}`)), fix('b', cart(`a();\n${long}b();\n`))],
    ['unclassified', build(cart(long)), fix('a', { 'src/other.ts': 'a' }), fix('b')],
    ['unclassified', build({ 'package-lock.json': long }), fix('a'), fix('b')],
    [
      'unclassified',
      squash('feat: all (#2)', ['feat: T-001', 'fix: T-001 a', 'fix: T-001 b', 'feat: T-002'], cart(long)),
    ],
    ['oversized-task', squash('feat: T-001 (#2)', ['feat: all', 'fix: a', 'fix: b'], cart(long))],
    [
      'ambiguous-acceptance-criteria',
      build({ 'specs/cart/spec.md': 'a' }),
      fix('clarify rounding', { 'specs/cart/spec.md': 'b', ...cart('b') }),
      fix('b'),
    ],
    ['missing-dependency', build(), fix('add the missing migration', { 'db/migrations/2.sql': 'a' }), fix('b')],
    ['missing-dependency', build(), fix('needs T-002', { 'src/tax.ts': 'a' }), fix('b')],
    [
      'wrong-layer-prescription',
      build({ 'a.unit.test.ts': 'a' }),
      fix('a', { 'a.unit.test.ts': null, 'a.e2e.test.ts': 'a' }),
      fix('b'),
    ],
    ['external-blocker', build(), fix('pin around an upstream bug', { 'package.json': '{}' }), fix('b')],
    ['unclassified', build(), fix('our rate-limit counter', cart('a')), fix('pass the error upstream', cart('b'))],
    ['unclassified', build(), fix('clarify rounding'), fix('match the spec')],
    ['external-blocker', build(), fix('too big'), fix('b\n\nRoot-Cause: External blocker')],
  ])('is %s (case %#)', async (cause, ...commits) => {
    const { tasks, debtNotes } = await reviewOf(...commits);
    expect(tasks[0]).toMatchObject({ id: 'T-001', corrective: 2, rootCause: cause });
    expect(tasks[0].evidence.length > 0).toBe(cause !== 'unclassified');
    expect(debtNotes.some((note) => note.startsWith('M1, T-001'))).toBe(cause !== 'unclassified');
  });
});

test('fixes on the way to the merge are told from those after it', async () => {
  const { beforeMerge, afterMerge, corrections } = await reviewOf(
    squash('feat: T-001 (#2)', ['feat: totals', 'fix: in review']),
    squash('fix: T-001 rounding (#3)', ['test: rounding', 'fix: rounding', 'fix: address the review']),
    fix('pushed to main'),
  );
  expect([beforeMerge, afterMerge]).toEqual([2, 2]);
  expect(corrections.filter((each) => each.afterMerge).map(({ subject }) => subject)).toEqual([
    'fix: rounding',
    'fix(T-001): pushed to main',
  ]);
});

test('the review shows what escaped, and the commit that it traces back to', async () => {
  const repo = repoWith(
    plan,
    ...commitsFor('T-002', 3, 0),
    build(cart('round(a);\nkeep();\ntotal(b);\n')),
    fix('round half up', cart('roundUp(a);\nkeep();\ntotal(b);\n')),
    fix('allow an empty cart', cart('roundUp(a);\nkeep();\ntotal(b ?? 0);\n')),
  );
  expect(await textOf(repo)).toMatch(/Of its 2 fixes, 2 came[^]*trace back to[^]*\w{7} feat: T-001 +\| +3 \| +2/);
});

describe('a debt note', () => {
  test('names the file, its fixes, where they trace back to and the tests that they lacked', async () => {
    const { debtNotes, tasks } = await reviewOf(
      build(cart('round(a);\nkeep();\ntotal(b);\n')),
      { message: 'fix: M1 round half up', files: cart('roundUp(a);\nkeep();\ntotal(b);\n') },
      { message: 'fix: M1 allow an empty cart', files: cart('roundUp(a);\nkeep();\ntotal(b ?? 0);\n') },
    );
    expect(debtNotes).toEqual([
      expect.stringMatching(
        /^M1: `src\/cart.ts` needed 2 fixes after the merge: "M1 round half up" \(\w{7}\) and .* Both trace back to \w{7} \(T-001, "Covers T-001"\)\. Neither came with a test/,
      ),
    ]);
    expect(tasks[0]).toMatchObject({ id: 'T-001', afterMerge: 2 });
  });

  test("names what review kept finding, and none of a squash's files", async () => {
    const faults = ['CSRF cookie path', 'send the CSRF header + drop a stub', 'renew the CSRF token'];
    const fixes = faults.map((words) => `fix: ${words}`);
    const { debtNotes } = await reviewOf(squash('feat: M1 (#2)', ['feat: T-001', ...fixes], cart('a')));
    expect(debtNotes).toEqual([
      expect.stringMatching(
        /^M1: CSRF needed 3 fixes before the merge, in \w{7}: "CSRF cookie path", "send the CSRF header" and [^`]*$/,
      ),
    ]);
  });

  describe('on a fault that was fixed in one file after another', () => {
    const sites = ['oslo', 'rome', 'bern', 'riga', 'kyiv'];
    const site = (name: string, line: string) => ({ [`src/sites/${name}.ts`]: `read('${name}');\n${line}\n` });
    const notesFor = async (filesOf: (name: string) => object) => {
      const first = Object.assign({}, ...sites.map((name) => site(name, '')));
      const fixes = sites.map((name) => fix(`fill in the missing phone of ${name}`, filesOf(name)));
      const { debtNotes } = await reviewOf(build(first), ...fixes);
      return debtNotes.filter((note: string) => note.includes('file after file'));
    };

    test('names it where the subjects and the diffs agree', async () => {
      expect(await notesFor((name) => site(name, 'row.phone = footer();'))).toEqual([
        expect.stringMatching(/in `src\/sites\/` needed a fix of `phone` \(5 fixes in 5 files\)\. .* and 2 more\. /),
      ]);
    });

    test.each<[string, (name: string) => object]>([
      ['only comments have the word', (name) => site(name, '// phone\nfooter();')],
      ['each fix changes them all', (name) => Object.assign({}, ...sites.map((each) => site(each, `phone(${name});`)))],
    ])('is not written where %s', async (_, filesOf) => {
      expect(await notesFor(filesOf)).toEqual([]);
    });
  });

  test('says "at least" where it passes over some fixes of the file', async () => {
    const fixes = ['round half up', 'allow an empty cart', 'lint'].map((words) => fix(words, cart(`run('${words}');`)));
    const { debtNotes } = await reviewOf(build(cart('a();')), ...fixes);
    expect(debtNotes).toEqual([expect.stringContaining('`src/cart.ts` needed at least 2 fixes')]);
  });

  test('names a test that needed repeated fixes of its own', async () => {
    const journey = (wait: number) => ({ 'e2e/cart.spec.ts': `wait(${wait});\n` });
    const { debtNotes } = await reviewOf(
      build({ ...cart('a'), ...journey(1) }),
      fix('wait for the cart', journey(30)),
      fix('raise the timeout', journey(90)),
    );
    expect(debtNotes).toEqual([
      expect.stringMatching(/`e2e\/cart.spec.ts` needed 2 fixes.* Neither changed product code/),
    ]);
  });

  test('rests on no fix that changes only a comment', async () => {
    const review = await reviewOf(
      build(cart('// See #XXX\nround(a);\n')),
      fix('round half up', cart('// See #XXX\nroundUp(a);\n')),
      fix('replace the placeholder with a ticket', cart('// See #12\nroundUp(a);\n')),
    );
    expect(review).toMatchObject({ afterMerge: 2, debtNotes: [] });
  });

  test('is not written where the fixes name no fault', async () => {
    const review = await reviewOf(build(cart('a')), fix('address review feedback', cart('b')), fix('lint', cart('c')));
    expect(review).toMatchObject({ flag: 'red', debtNotes: [] });
  });

  test.each([
    ['fix(auth): Phase 4 T155 polish round 2 — scope the cookie (#12)', 'scope the cookie'],
    ['fix: review follow-up (stale cache key)', 'stale cache key'],
    ['fix: Phase 12 Round 2 — Codex R1 follow-up', ''],
  ])('quotes "%s" as "%s"', (subject, fault) => {
    expect(faultIn(subject)).toBe(fault);
  });
});
