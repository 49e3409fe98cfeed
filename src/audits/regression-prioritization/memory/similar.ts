import { z } from 'zod';
import { andMore, count, enumerate, isoDay, percent } from '../../../core/wording.js';
import { categoryName } from '../../../regressions/faults/categories.js';
import { leastConfidence } from '../../../regressions/faults/diagnose.js';
import { openMemory, type Memory } from '../../../regressions/memory.js';
import { effectivenessOf, templateJson, type Pattern } from '../../../regressions/patterns/patterns.js';
import { templates } from '../../../regressions/patterns/templates.js';
import { regressionJson, type Regression } from '../../../regressions/records/regression.js';
import { memoryConfig } from '../../../regressions/settings.js';
import { fixDiffs } from '../../../regressions/similar/fix-diffs.js';
import { lookUp, type Lookup, type RegressionMatch } from '../../../regressions/similar/matching.js';
import {
  commitLink,
  details,
  paragraph,
  pullRequestLink,
  strong,
  table,
  type Block,
  type Inline,
} from '../../../report/document.js';
import { loadBuilds } from '../../../results/history.js';
import { decodeText } from '../../../sources/files/text.js';
import { defineCommand } from '../../audit.js';
import { reportOf } from '../wording.js';

export interface SimilarFailures extends Lookup {
  matches: (RegressionMatch & { diff: string | undefined })[];
  pattern: Pattern | undefined;
}

const relationNames = {
  added: 'It added the failing test',
  'failing-line': 'It wrote the line that fails in',
  changed: 'It changed the failing test',
  caught: 'It followed the last failure of',
};

/** The closest matches of each lookup, with the diffs of their fixes. */
export async function closestMatches(
  memory: Memory,
  lookups: readonly Lookup[],
  limit: number,
): Promise<SimilarFailures[]> {
  const matched = lookups.flatMap(({ matches }) => matches.slice(0, limit).map(({ regression }) => regression));
  const diffs = await fixDiffs(memory, matched);
  return lookups.map((lookup) => ({
    ...lookup,
    matches: lookup.matches.slice(0, limit).map((match) => ({ ...match, diff: diffs.get(match.regression.id) })),
    pattern: memory.patterns.find(({ category }) => category === lookup.category),
  }));
}

export function similarFailureJson(
  { category, confidence, matches, pattern, pool }: SimilarFailures,
  repositoryUrl: string | undefined,
): object {
  return {
    category,
    confidence,
    matches: matches.map(({ regression, similarity, basis, tests, diff }) => ({
      ...regressionJson(regression),
      similarity,
      basis,
      tests: tests.map((test) => ({ ...test, path: test.path ?? null })),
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

function describeMatch({ basis, tests: [test, ...others], similarity }: RegressionMatch): string {
  const more = andMore(others.length);
  return [
    test && `${relationNames[test.relation]} "${test.name}"${more}.`,
    basis.includes('text') && `Its message, error or tests have ${similarity < 1 ? 'much ' : ''}the same words.`,
    basis.includes('file') && 'It changed a file that the failure names.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function similarFailureBlocks({ category, confidence, matches, pattern, pool }: SimilarFailures): Block[] {
  const effectiveness = pattern && effectivenessOf(pattern);
  const advice = [
    strong(`The usual fix for ${categoryName(category)}.`),
    ` ${templates[category].fix}`,
    effectiveness === undefined
      ? ''
      : ` Here ${percent(effectiveness)} of ${count(pattern?.judged ?? 0, 'such fix', 'such fixes')} held.`,
    pool
      ? ` The shared pool has ${count(pool.sameCategory, 'regression')} of this kind, ${pool.sameShape} with an error of this shape.`
      : '',
  ];
  return [
    table(
      ['Regression', 'When', 'What', 'Fix', 'Why it matches'],
      matches.map((match) => [
        match.regression.id,
        isoDay(match.regression.time),
        match.regression.title,
        fixLink(match.regression),
        describeMatch(match),
      ]),
    ),
    // The fix itself says more than general advice can.
    ...(matches.length > 0 || confidence < leastConfidence ? [] : [paragraph(advice)]),
    ...matches.flatMap(({ regression, diff }) =>
      diff === undefined
        ? []
        : details(`The fix of ${regression.id}`, [{ kind: 'listing', language: 'diff', text: diff }]),
    ),
  ];
}

export const similarCommand = defineCommand({
  name: 'similar',
  description: 'Find past failures like this one, and how they were fixed.',
  settings: memoryConfig.extend({
    text: z
      .string()
      .trim()
      .min(1)
      .describe('The error, the failing test or a whole log, or - to read it from standard input.'),
    limit: z.int().min(1).default(10).describe('The most matches to give.'),
  }),
  flags: ['limit'],
  argument: 'text',
  async run(context, settings) {
    const text = settings.text === '-' ? decodeText(await context.readInput()) : settings.text;
    const memory = await openMemory(context, settings, { builds: await loadBuilds(context) });
    const lookups = await lookUp(context.cache, memory, [{ text }]);
    const [found] = (await closestMatches(memory, lookups, settings.limit)) as [SimilarFailures];
    const [closest] = found.matches;
    const searched = count(memory.regressions.length, 'regression');
    const seen = closest
      ? `This failure is like ${enumerate(lookups[0]?.matches.map(({ regression }) => regression.id) ?? [], 3)}.`
      : `Nothing like it is among the ${searched} on record.`;
    const kind =
      found.confidence < leastConfidence
        ? ''
        : ` It ${found.confidence < 0.7 ? 'may be' : 'looks like'} ${categoryName(found.category)}.`;
    const nextStep = closest?.diff === undefined ? undefined : `Read the fix of ${closest.regression.id} first.`;
    return reportOf(
      { title: 'Similar failures', verdict: seen + kind, nextStep, blocks: similarFailureBlocks(found) },
      similarFailureJson(found, context.repositoryUrl),
    );
  },
});
