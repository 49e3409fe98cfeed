import { count, enumerate, enumerateAsCode, percent, shorten, shortSha } from '../../../core/wording.js';
import { isAlarm } from '../../../regressions/risk/levels.js';
import type { RiskReview, EarlierFix } from '../../../regressions/risk/review-change.js';
import { causeOf, type Finding } from '../../../report/findings.js';

const mostNamed = 3;

/** At most one finding for each rule. */
export function riskFindings(review: RiskReview): Finding[] {
  const undone = review.earlierFixes.filter(({ effect }) => effect === 'undoes');
  const rewritten = review.earlierFixes.filter(({ effect }) => effect === 'rewrites');
  return [
    undoneFinding(undone.toSorted((a, b) => Number(a.isDeliberate) - Number(b.isDeliberate))),
    riskyChangeFinding(review),
    rewrittenFinding(rewritten),
  ].filter((finding) => finding !== undefined);
}

export function describeRank(percentile: number): string {
  return percentile >= 0.995
    ? 'scores higher than almost every recent change'
    : `scores above ${percent(percentile)} of recent changes`;
}

function riskyChangeFinding({ level, percentile, untested, place }: RiskReview): Finding | undefined {
  if (!isAlarm(level)) return undefined;
  const why = percentile === null ? 'is large for this project' : describeRank(percentile);
  const [first, ...others] = untested;
  if (!first)
    return { rule: 'risky-change', level: 'notice', message: `This change is of ${level} risk: it ${why}.`, ...place };
  const { path, line, lines, regressions, reason } = first;
  const gap = reason === 'no-test-changed' ? 'it adds or changes no test' : 'no test reaches them';
  const alike = others.map((other) => other.path);
  const sentences = [
    `This change is of ${level} risk.`,
    `It writes ${count(lines, 'line')} in \`${path}\`, which has had ${count(regressions, 'regression')}, and ${gap}.`,
    `Add a test of these lines${alike.length > 0 ? `, and of those in ${enumerateAsCode(alike, mostNamed)}` : ''}.`,
  ];
  const causes = [causeOf('untested-code', path)];
  return { rule: 'risky-change', level: 'warning', message: sentences.join(' '), path, line, subject: '', causes };
}

function undoneFinding([fix, ...others]: readonly EarlierFix[]): Finding | undefined {
  if (!fix) return undefined;
  const { path, line, isDeliberate, tests } = fix;
  const sentences = [
    `This change undoes ${describeFix(fix)}: it ${describeEffect(fix)}.`,
    tests.length > 0 ? `That fix is tested by ${describeTests(fix)}.` : 'That fix came with no test.',
    others.length > 0 && `It also undoes ${enumerate(others.map(describeFix), mostNamed)}.`,
    !isDeliberate && 'Keep the fix, or show with a test that its fault does not come back.',
  ];
  const level = isDeliberate ? 'notice' : 'warning';
  const message = sentences.filter(Boolean).join(' ');
  const { id, fixCommit = id } = fix.regression;
  return { rule: 'fix-undone', level, message, path, line, subject: id, causes: [causeOf('regression', fixCommit)] };
}

function rewrittenFinding([fix, ...others]: readonly EarlierFix[]): Finding | undefined {
  if (!fix) return undefined;
  const sentences = [
    `This change rewrites ${describeShare(fix)} written by ${describeFix(fix)}.`,
    fix.tests.length > 0
      ? `Check that ${describeTests(fix)} still runs and passes.`
      : 'That fix came with no test, so check that its fault does not come back.',
    others.length > 0 &&
      `It also rewrites lines of ${enumerate(
        others.map(({ regression }) => regression.id),
        mostNamed,
      )}.`,
  ];
  const { path, line } = fix;
  return { rule: 'fix-rewritten', level: 'notice', message: sentences.filter(Boolean).join(' '), path, line };
}

function describeFix({ regression: { id, fixCommit = '', title } }: EarlierFix): string {
  return `the fix of ${id} (${shortSha(fixCommit)}, "${shorten(title, 100)}")`;
}

function describeShare({ linesRemoved, linesWritten }: EarlierFix): string {
  if (linesRemoved < linesWritten) return `${linesRemoved} of the ${linesWritten} lines`;
  return linesWritten === 1 ? 'the line' : `the ${linesWritten} lines`;
}

export function describeEffect(fix: EarlierFix): string {
  const { effect, linesRemoved, linesRestored } = fix;
  if (linesRemoved + linesRestored === 0) return 'moves code back to where it was before the fix';
  return [
    linesRemoved > 0 && `${effect === 'undoes' ? 'removes' : 'rewrites'} ${describeShare(fix)} that the fix wrote`,
    linesRestored > 0 && `puts back ${count(linesRestored, 'line')} that the fix took out`,
  ]
    .filter(Boolean)
    .join(', and ');
}

export function describeTests({ tests: [first, ...others] }: EarlierFix): string {
  if (!first) return 'None';
  const named = first.name === undefined ? `\`${first.path}\`` : `"${first.name}" in \`${first.path}\``;
  return others.length > 0 ? `${named} (and ${others.length} more)` : named;
}
