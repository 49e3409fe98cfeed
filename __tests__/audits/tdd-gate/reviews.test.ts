import { describe, expect, it } from '@jest/globals';
import { readFeatures } from '../../../src/audits/tdd-gate/documents/read-features.js';
import { judgeReview } from '../../../src/audits/tdd-gate/gates/reviews.js';
import { reviewLog, table } from './project.js';

function judge(logs: Record<string, string>) {
  const texts = new Map(Object.entries(logs).map(([name, text]) => [`260314-cart/${name}`, text]));
  const { features } = readFeatures(texts.set('260314-cart/p1-requirements.md', ''));
  return features[0]!.reviews.map(judgeReview).map(({ review, objections }) => ({
    ...review,
    raised: objections.map(({ rule, weight }) => `${rule} ${weight}`),
  }));
}

const clean = '- C: 0 | H: 0 | M: 0 | P: 0 | L: 0 | I: 0';
const rounds = (...bodies: string[]) => bodies.map((body, index) => `### Round ${index + 1}\n\n${body}\n\n`).join('');
const one = (text: string) => judge({ 'review-log-p1.md': text })[0]!;

describe('the gate of a review', () => {
  it.each([
    [[0], false],
    [[0, 0], true],
    [[2, 0], false],
    [[0, 1, 0], false],
    [[0, 0, 1], false],
    [[3, 1, 0, 0], true],
  ])('with the defects %j, passes: %s', (defects, passed) => {
    expect(one(reviewLog(1, ...defects)).passed).toBe(passed);
  });

  it('reads one file a round, in the order of their numbers, with or without headings', () => {
    const logs = {
      'review-log-p3-r10.md': clean,
      'review-log-p3-r9.md': `# Round 9\n${clean}`,
      'review-log-p3-r8.md': 'H: 1',
    };
    expect(judge(logs)).toMatchObject([{ phase: 3, passed: true, rounds: 3 }]);
  });

  it('does not pass a log with no rounds', () => {
    expect(one('').reason).toBe('round 1 has no tally');
  });

  it('does not bridge a round that is missing', () => {
    expect(judge({ 'review-log-p1-r1.md': clean, 'review-log-p1-r3.md': clean })[0]?.reason).toBe(
      'round 2 is not in the log',
    );
  });

  it('skips voided rounds, clean or not, and counts a repeated round once', () => {
    expect(one(`## Round 1\n${clean}\n## ⚠️ VOIDED: Round 2\nC: 1\n## Round 3\n${clean}`).passed).toBe(true);
    expect(one(`## Round 1\n${clean}\n## Round 2 (VOIDED)\n${clean}`).passed).toBe(false);
    expect(one(`## Round 1\nM: 1\n## Round 2\n${clean}\n## Round 2 REDO\n${clean}`).passed).toBe(false);
  });

  it.each(['(replaces voided round 3)', 'on void pointers'])('counts the round headed "Round 3 %s"', (remark) => {
    expect(one(`${rounds(clean, clean)}### Round 3 ${remark}\nH: 1`).passed).toBe(false);
  });

  it("goes by a file's name where its heading was copied from another round", () => {
    const logs = { 'review-log-p1-r1.md': rounds(clean), 'review-log-p1-r2.md': rounds(clean) };
    expect(judge(logs)[0]?.passed).toBe(true);
  });

  it("does not let one module's pass hide another's failure", () => {
    const [failed, passed] = [rounds(clean, 'H: 1'), rounds(clean, clean)];
    expect(one(`## Phase 1: Cart\n${failed}## Phase 1: Tax\n${passed}`).passed).toBe(false);
    expect(one(`## Phase 1: Cart\n${passed}## Phase 1: Tax\n${passed}`).passed).toBe(true);
    expect(one(`## Phase 1\n${failed}## Phase 1, restarted\n${passed}`).passed).toBe(true);
    expect(judge({ 'review-log-p1-cart.md': failed, 'review-log-p1-tax.md': passed })[0]?.passed).toBe(false);
  });

  const decisions = (...rows: string[][]) => `\n\n${table(['Item', 'Decision'], ...rows)}`;
  it.each([
    ['- C: 0 | H: 3 | M: 7 (raw)\n- After Main Agent evaluation: C=0, H=0, M=0, P=2', true],
    [`${clean}\n- After evaluation: H=1`, false],
    ['- Recall: 20 raw (0C/0H/4M).\n- **Zero C/H/M**', true],
    ['- **NOT zero-C/H/M round.**', false],
    ['Found: 3 findings (1H, 2M)', false],
    ['- C: 0\n- H: 0\n- M: 1', false],
    ['- C: 0 | H: 0 | M₁: 0 | M₂: 4', true],
    [table(['C', 'H', 'M', 'P'], ['0', '0', '0', '5']), true],
    ['```\n[ROUND 2 CLOSE]\nnew_C: 0, new_H: 0, new_M: 0\ncumulative_open_CHM: 0\n```', true],
    [`${clean}\n\n[ROUND 2 CLOSE]\nnew_C: 0, new_H: 0, new_M: 0\ncumulative_open_CHM: 1`, false],
    [`- C: 0 | H: 0 | M: 1\n- [M-1] [DEFERRED] caching`, true],
    [`- C: 0 | H: 0 | M: 2\n- [M-1] [DEFERRED] caching`, false],
    [clean + decisions(['[H-1] a race', 'ADOPT']), false],
    [clean + decisions(['[H-1] a race', 'REJECT']), false],
    [clean + decisions(['[L-1] a typo', 'ADOPT']), true],
    ['- C: ? | H: ? | M: ?', false],
    ['- C: 0 | H: ? | M: ?', false],
    ['- C：0 | H：0 | M：0', true],
    [`${clean}\n- [H-1] the token leaks`, false],
    [`${clean}\n- Fixes verified:\n  - [H-1] the token leaks`, true],
    [`${clean}\n- Second reviewer: C: 0 | H: 1 | M: 0`, false],
    [`${clean}\n- Open C/H/M: 1`, false],
    [clean + decisions(['H-1', 'OPEN']), false],
    ['- C: 0 | H: 1 | M: 0\n- [M-1] [DEFERRED] caching', false],
    [`${clean}\n### Final Gate\n- C: 0 | H: 1 | M: 0`, false],
    [`${clean}\n- Cumulative: C: 1 | H: 2 | M: 0`, true],
    [`${clean}\n### Final Gate\n- Last defect: round 1, H: 1`, true],
    ['It looks good.', false],
  ])('after a clean round, %j passes: %s', (body, passed) => {
    expect(one(rounds(clean, body)).passed).toBe(passed);
  });

  it('takes a round that only the summary table records', () => {
    const summary = table(['Round', 'C/H/M After Eval'], ['R1', 'M=9'], ['R2 biased', 'VOIDED'], ['R2', 'P=2']);
    expect(one(`${rounds(clean)}## Statistics\n\n${summary}`)).toMatchObject({ passed: true, rounds: 2 });
  });

  it('tells the phases of one file apart', () => {
    const log = `# Review Log: Phase 3\n# Review Log: Phase 4\n\n${rounds(clean, clean)}### Phase 4 R1\n${clean}`;
    expect(judge({ 'review-log.md': log })).toMatchObject([
      { phase: 3, passed: true },
      { phase: 4, passed: false },
    ]);
  });
});

describe('claims of a pass', () => {
  it.each([
    'gate_proceed: YES',
    'next_action: STOP_LOOP',
    '**Gate: PASSED**',
    '**Status**: ✅ Gate Pass',
    '### Final Gate\n- C+H+M: 0\n- Proceed: YES',
    '### Final Gate\n- Final round C+H+M = 0 → **YES**',
    '### Final Gate\nPASS',
    '### Final Gate: PASSED',
    '### Final Gate\n- Ready for the next phase: YES',
  ])('%j is an error after one clean round, and nothing after two', (claim) => {
    expect(one(rounds('M: 1', `${clean}\n\n${claim}`)).raised).toEqual(['unearned-pass violation']);
    expect(one(rounds(clean, `${clean}\n\n${claim}`)).raised).toEqual([]);
  });

  it.each([
    'gate_proceed: NO',
    'Need 1 more round for gate pass.',
    'Gate NOT yet passed',
    '### Final Gate\n- Gate passed: NO',
    '### Final Gate\n- Proceed: YES/NO',
    '### Final Gate\n- All fixes applied: yes\n- Proceed: NO',
  ])('%j is no claim', (text) => {
    expect(one(rounds('M: 1', `${clean}\n\n${text}`)).raised).toEqual(['review-not-passed blocker']);
  });

  it('only warns of an early claim that later rounds earned', () => {
    expect(one(rounds(`${clean}\ngate_proceed: YES`, clean)).raised).toEqual(['unearned-pass warning']);
  });
});
