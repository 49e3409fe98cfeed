import { z } from 'zod';
import { count, isoDay, percent } from '../../../core/wording.js';
import { nameOf } from '../../../regressions/faults/categories.js';
import { openMemory, type Memory } from '../../../regressions/memory.js';
import { effectivenessOf, templateJson, type Pattern } from '../../../regressions/patterns/patterns.js';
import { templates } from '../../../regressions/patterns/templates.js';
import { regressionJson, type Regression } from '../../../regressions/records/regression.js';
import { memoryConfig } from '../../../regressions/settings.js';
import { fixDiffs } from '../../../regressions/similar/fix-diffs.js';
import { createLookup, type Lookup, type Match } from '../../../regressions/similar/matching.js';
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
} from '../../../report/document.js';
import { loadBuilds } from '../../../results/history.js';
import { decodeText } from '../../../sources/files/text.js';
import { defineCommand } from '../../audit.js';
import { reportOf } from '../wording.js';

export interface SimilarFailures extends Lookup {
  matches: (Match & { diff: string | undefined })[];
  pattern: Pattern | undefined;
}

const basisNames = { text: 'similar text', category: 'same kind', test: 'same test', file: 'same file' };

/** The closest matches of each lookup, with the diffs of their fixes. */
export async function answersTo(memory: Memory, lookups: readonly Lookup[], limit: number): Promise<SimilarFailures[]> {
  const matched = lookups.flatMap(({ matches }) => matches.slice(0, limit).map(({ regression }) => regression));
  const diffs = await fixDiffs(memory, matched);
  return lookups.map((lookup) => ({
    ...lookup,
    matches: lookup.matches.slice(0, limit).map((match) => ({ ...match, diff: diffs.get(match.regression.id) })),
    pattern: memory.patterns.find(({ category }) => category === lookup.category),
  }));
}

export function answerJson(
  { category, confidence, matches, pattern, pool }: SimilarFailures,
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

export function answerBlocks({ category, matches, pattern, pool }: SimilarFailures): Block[] {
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

export const similarCommand = defineCommand({
  name: 'similar',
  description: 'Find past failures like this one, and how they were fixed.',
  settings: memoryConfig.extend({
    text: z.string().trim().min(1).describe('The error, or - to read it from standard input.'),
    limit: z.int().min(1).default(10).describe('The most matches to give.'),
  }),
  flags: ['limit'],
  argument: 'text',
  async run(context, settings) {
    const text = settings.text === '-' ? decodeText(await context.readInput()) : settings.text;
    const memory = await openMemory(context, settings, { builds: await loadBuilds(context) });
    const lookup = createLookup(memory.kept, memory.pool)({ text });
    const [found] = (await answersTo(memory, [lookup], settings.limit)) as [SimilarFailures];
    const alike = lookup.matches.filter(({ basis }) => basis.includes('text')).length;
    const kind =
      lookup.category === 'other'
        ? 'The kind of this failure is unknown.'
        : `This ${lookup.confidence < 0.7 ? 'may be' : 'looks like'} ${nameOf(lookup.category)}.`;
    const seen =
      lookup.matches.length === 0
        ? `Nothing like it is among the ${count(memory.kept.length, 'regression')} on record.`
        : `Past regressions: ${alike} with similar text, and ${lookup.matches.length - alike} more of the same kind.`;
    const nextStep =
      found.matches[0]?.diff === undefined ? undefined : `Read the fix of ${found.matches[0].regression.id} first.`;
    return reportOf(
      { title: 'Similar failures', verdict: `${kind} ${seen}`, nextStep, blocks: answerBlocks(found) },
      answerJson(found, context.repositoryUrl),
    );
  },
});
