import { count, isoDay } from '../../../../core/wording.js';
import {
  commitLink,
  details,
  list,
  paragraph,
  pullRequestLink,
  strong,
  table,
  type Block,
  type Inline,
} from '../../../../report/document.js';
import { nameOf } from '../../../../regressions/faults/categories.js';
import type { Memory } from '../../../../regressions/memory.js';
import { effectivenessOf, templateJson, type Pattern } from '../../../../regressions/patterns/patterns.js';
import { templates } from '../../../../regressions/patterns/templates.js';
import { regressionJson, type Regression } from '../../../../regressions/records/regression.js';
import { percent } from '../../wording.js';
import type { Lookup, Match } from '../../../../regressions/similar/matching.js';

export interface Answer extends Lookup {
  matches: (Match & { diff: string | undefined })[];
  pattern: Pattern | undefined;
}

const basisNames = { text: 'like text', category: 'same kind', test: 'same test', file: 'same file' };

export function answerOf({ patterns }: Memory, lookup: Lookup, diffs: ReadonlyMap<string, string>): Answer {
  return {
    ...lookup,
    matches: lookup.matches.map((match) => ({ ...match, diff: diffs.get(match.regression.id) })),
    pattern: patterns.find(({ category }) => category === lookup.category),
  };
}

export function answerJson(
  { category, confidence, matches, pattern, pool }: Answer,
  repositoryUrl: string | undefined,
): object {
  return {
    category,
    confidence,
    matches: matches.map(({ regression, similarity, basis, diff }) => ({
      ...regressionJson(regression),
      similarity,
      basis,
      diff: diff ?? null,
      url: repositoryUrl && regression.fixCommit ? `${repositoryUrl}/commit/${regression.fixCommit}` : null,
    })),
    pattern: pattern?.id ?? null,
    template: category === 'other' ? null : templateJson(category, pattern?.examples ?? []),
    effectiveness: (pattern && effectivenessOf(pattern)) ?? null,
    pool: pool ?? null,
  };
}

export function fixLink({ fixCommit, pullRequest, fixed }: Regression): Inline {
  if (fixCommit !== undefined) return commitLink(fixCommit);
  return pullRequest === undefined ? (fixed ? 'no commit named' : 'still open') : pullRequestLink(pullRequest);
}

export function answerBlocks({ category, matches, pattern, pool }: Answer): Block[] {
  const effectiveness = pattern && effectivenessOf(pattern);
  const advice = [
    strong(`The usual fix for ${nameOf(category)}.`),
    ` ${templates[category].fix}`,
    effectiveness === undefined
      ? ''
      : ` Here ${percent(effectiveness)} of ${count(pattern?.judged ?? 0, 'such fix', 'such fixes')} held.`,
    pool
      ? ` The shared pool has ${count(pool.sameCategory, 'regression')} of this kind, ${pool.sameShape} with an error of this shape.`
      : '',
  ];
  const examples = matches.length > 0 ? [] : (pattern?.examples ?? []);
  return [
    table(
      ['Regression', 'When', 'What', 'Fix', 'Why it matches'],
      matches.map(({ regression, basis }) => [
        regression.id,
        isoDay(regression.time),
        regression.title,
        fixLink(regression),
        basis.map((reason) => basisNames[reason]).join(', '),
      ]),
    ),
    ...(category === 'other' ? [] : [paragraph(advice)]),
    list(
      examples.map((example) => [`An older fix of this kind: ${example.id}, `, fixLink(example), `, ${example.title}`]),
    ),
    ...matches.flatMap(({ regression, diff }) =>
      diff === undefined
        ? []
        : details(`The fix of ${regression.id}`, [{ kind: 'listing', language: 'diff', text: diff }]),
    ),
  ];
}
