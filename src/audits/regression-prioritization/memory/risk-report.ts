import { upperFirst } from 'es-toolkit';
import { count, enumerate, percent } from '../../../core/wording.js';
import { categoryName } from '../../../regressions/faults/categories.js';
import type { RiskAssessment } from '../../../regressions/risk/assess.js';
import type { RiskLevel } from '../../../regressions/risk/levels.js';
import type { RiskReview } from '../../../regressions/risk/review-change.js';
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
import { describeHours } from '../wording.js';
import { describeEffect, describeRank, describeTests } from './risk-findings.js';
import { fixLink } from './similar.js';

export const mostSuggestedTests = 8;

const tones: Record<RiskLevel, Tone> = { low: 'good', medium: 'muted', high: 'caution', critical: 'bad' };

export function levelStatus(level: RiskLevel): Inline {
  return status(tones[level], level);
}

export function riskVerdict({ level, calibrated, probability, earlierFixes, isHarmless }: RiskReview): Inline[] {
  if (isHarmless)
    return ['The risk of this change is ', levelStatus(level), ': it changes only tests, data or documents.'];
  const odds = calibrated
    ? `: about ${percent(probability)} of changes like it have needed a fix here.`
    : ', as a rough guide: there are too few past regressions here to give its odds.';
  const undone = earlierFixes.filter(({ effect }) => effect === 'undoes').map(({ regression }) => regression.id);
  const lead =
    undone.length > 0
      ? `This change undoes the fix of ${enumerate(undone, 3)}. Its risk is otherwise `
      : 'The risk of this change is ';
  return [lead, levelStatus(level), odds];
}

export function riskBlocks(assessment: RiskReview, suggestedTests: readonly string[]): Block[] {
  const { factors, failurePoints, earlierFixes, untested, recommendations, similarChanges } = assessment;
  const tests = suggestedTests.length === 0 ? [] : [['Run first: ', ...joinPhrases(suggestedTests.map(code)), '.']];
  const unreached = untested
    .filter(({ reason }) => reason === 'no-test-reaches')
    .map(({ path, line }) => ['Add a test: none reaches the new lines in ', fileLink(path, line), '.']);
  return [
    table(
      ['Earlier fix', 'Title', 'What this change does', 'Where', 'Its test'],
      earlierFixes.map((fix) => [
        [`${fix.regression.id}, `, fixLink(fix.regression)],
        fix.regression.title,
        upperFirst(describeEffect(fix)),
        fileLink(fix.path, fix.line),
        describeTests(fix),
      ]),
    ),
    list(factors.map(({ factor, detail }) => [strong(`${upperFirst(factor.replaceAll('-', ' '))}.`), ` ${detail}`])),
    table(
      ['Changed code in', 'Was fixed for', 'In', 'What to check'],
      failurePoints.map(({ path, category, regressions, check }) => [
        fileLink(path),
        categoryName(category),
        enumerate(regressions, 3),
        check,
      ]),
    ),
    list([...tests, ...unreached, ...recommendations], 'checkboxes'),
    details('Similar past changes', [
      table(
        ['Change', 'Title', 'How it ended'],
        similarChanges.map((change) => [commitLink(change.commit), change.title, describeOutcome(change)]),
      ),
    ]),
    ...(assessment.isHarmless ? [] : [paragraph(describeBasis(assessment))]),
  ];
}

function describeBasis({ level, percentile, basis }: RiskAssessment): string {
  if (percentile === null)
    return 'There are few changes here to compare it with, so the level rests mostly on its size.';
  const traced = `Of the last ${count(basis.changes, 'commit')}, ${basis.faults} had a fix traced back to them.`;
  // A small change is low however it compares.
  return level === 'low' ? traced : `It ${describeRank(percentile)}. ${traced}`;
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

export function riskJson(review: RiskReview, suggestedTests: readonly string[]): object {
  const earlierFixes = review.earlierFixes.map(({ regression: { id, title, fixCommit }, tests, ...rest }) => ({
    id,
    title,
    commit: fixCommit,
    ...rest,
    tests: tests.map(({ path, name = null }) => ({ path, name })),
  }));
  return { ...review, place: undefined, isHarmless: undefined, earlierFixes, suggestedTests };
}
