import { uniq } from 'es-toolkit';
import { capitalise, count, enumerate, percent } from '../../../core/wording.js';
import type { Context } from '../../../project/context.js';
import { isTestFile } from '../../../project/roles.js';
import { nameOf } from '../../../regressions/faults/categories.js';
import type { Hotspot } from '../../../regressions/hotspots/score.js';
import type { Memory } from '../../../regressions/memory.js';
import { assess, type RiskAssessment } from '../../../regressions/risk/assess.js';
import { isAlarm, type RiskLevel } from '../../../regressions/risk/levels.js';
import { firstChangedLines, type RatedChange } from '../../../regressions/risk/rated-change.js';
import type { SimilarChange } from '../../../regressions/risk/similar-changes.js';
import {
  code,
  commitLink,
  details,
  fileLink,
  joinPhrases,
  list,
  paragraph,
  status,
  strong,
  table,
  type Block,
  type Inline,
  type Phrase,
  type Tone,
} from '../../../report/document.js';
import type { Finding } from '../../../report/findings.js';
import type { FileChange } from '../../../sources/history/history.js';
import { closeness, structuralSignals } from '../structure/signals.js';
import { describeHours } from '../wording.js';

const tones: Record<RiskLevel, Tone> = { low: 'good', medium: 'muted', high: 'caution', critical: 'bad' };
const mostAnnotations = 3;

export function levelStatus(level: RiskLevel): Inline {
  return status(tones[level], level);
}

export function riskVerdict(assessment: RiskAssessment): Inline[] {
  const odds = assessment.calibrated
    ? `: about ${percent(assessment.probability)} of changes like it have needed a fix here.`
    : ', as a rough guide: there are too few past regressions here to give its odds.';
  return ['The risk of this change is ', levelStatus(assessment.level), odds];
}

export function riskBlocks(assessment: RiskAssessment, suggestedTests: readonly string[]): Block[] {
  const { factors, failurePoints, recommendations, similarChanges } = assessment;
  const tests = suggestedTests.length === 0 ? [] : [['Run first: ', ...joinPhrases(suggestedTests.map(code)), '.']];
  return [
    list(factors.map(({ factor, detail }) => [strong(`${capitalise(factor.replaceAll('-', ' '))}.`), ` ${detail}`])),
    table(
      ['Likely to fail', 'How', 'Seen in', 'What to check'],
      failurePoints.map(({ path, category, regressions, check }) => [
        fileLink(path),
        nameOf(category),
        enumerate(regressions, 3),
        check,
      ]),
    ),
    list([...tests, ...recommendations], 'checkboxes'),
    details('Similar past changes', [
      table(
        ['Change', 'Title', 'How it ended'],
        similarChanges.map((change) => [commitLink(change.commit), change.title, describeOutcome(change)]),
      ),
    ]),
    paragraph(describeBasis(assessment)),
  ];
}

function describeBasis({ level, percentile, basis }: RiskAssessment): string {
  if (percentile === null)
    return 'There are few changes here to compare it with, so the level rests mostly on its size.';
  const traced = `Of the last ${count(basis.changes, 'commit')}, ${basis.faults} had a fix traced back to them.`;
  // A small change is low however it compares.
  return level === 'low' ? traced : `It scores above ${percent(percentile)} of recent changes. ${traced}`;
}

function describeOutcome({ regression }: SimilarChange): Phrase {
  if (!regression) return 'No fix so far';
  const { id, basis, fixCommit, hoursToFix } = regression;
  return [
    `${basis === 'declared' ? 'Caused' : 'Suspected of'} ${id}`,
    ...(fixCommit === null ? [] : [', fixed by ', commitLink(fixCommit)]),
    hoursToFix === null ? '' : ` after ${describeHours(hoursToFix)}`,
  ];
}

function riskFindings(assessment: RiskAssessment, lines: ReadonlyMap<string, number>): Finding[] {
  const { level, files, failurePoints, percentile } = assessment;
  if (!isAlarm(level)) return [];
  const why =
    percentile === null ? 'it is large for this project' : `it scores above ${percent(percentile)} of recent changes`;
  const opening = `This change is of ${level} risk: ${why}.`;
  const finding = { rule: 'risky-change', level: 'warning' } as const;
  const placed = files.flatMap(({ path, hotSpot }): Finding[] => {
    const line = lines.get(path);
    const point = failurePoints.find((candidate) => candidate.path === path);
    const sentences = [
      opening,
      hotSpot >= 4 && `This file is a hot spot (${hotSpot.toFixed(1)} of 10).`,
      point && `It has had ${nameOf(point.category)} before (${enumerate(point.regressions, 3)}). ${point.check}`,
    ];
    return line === undefined ? [] : [{ ...finding, message: sentences.filter(Boolean).join(' '), path, line }];
  });
  // It is one fact, so it is one warning.
  const [first = { ...finding, message: opening }, ...others] = placed;
  return [first, ...others.map((other): Finding => ({ ...other, level: 'notice' }))];
}

export function riskJson(assessment: RiskAssessment, suggestedTests: readonly string[]): object {
  return { ...assessment, suggestedTests };
}

export async function judgeChange(
  context: Context,
  memory: Memory,
  hotspots: readonly Hotspot[],
  rated: RatedChange,
): Promise<{ assessment: RiskAssessment; findings: Finding[] }> {
  const assessment = assess(memory, hotspots, rated.files);
  const annotated = isAlarm(assessment.level) ? assessment.files.slice(0, mostAnnotations) : [];
  const lines = await firstChangedLines(
    context,
    rated,
    annotated.map(({ path }) => path),
  );
  return { assessment, findings: riskFindings(assessment, lines) };
}

export const mostSuggestedTests = 8;

/** For use without a ranking: the change's own tests, those proven on its files, then the closest by structure. */
export async function suggestTests(
  context: Context,
  changed: readonly FileChange[],
  proven: readonly string[],
): Promise<string[]> {
  const paths = changed.map(({ path }) => path);
  const present = new Set((await context.files.list()).map(({ path }) => path));
  const { byTest } = await structuralSignals(context, paths, [...present].filter(isTestFile));
  const closest = [...byTest].sort(([, a], [, b]) => closeness(b) - closeness(a)).map(([test]) => test);
  const best = [...paths.filter(isTestFile), ...closest.slice(0, 2), ...proven, ...closest];
  return uniq(best.filter((test) => present.has(test))).slice(0, mostSuggestedTests);
}
