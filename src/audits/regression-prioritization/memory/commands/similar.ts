import { z } from 'zod';
import { decodeText } from '../../../../sources/files/text.js';
import { count } from '../../../../core/wording.js';
import { defineCommand } from '../../../audit.js';
import { loadBuilds } from '../../../../results/history.js';
import { nameOf } from '../../../../regressions/faults/categories.js';
import { openMemory } from '../../../../regressions/memory.js';
import { memoryConfig } from '../../../../regressions/settings.js';
import { answerBlocks, answerJson, answerOf } from '../report/similar.js';
import { fixDiffs } from '../../../../regressions/similar/fix-diffs.js';
import { createLookup } from '../../../../regressions/similar/matching.js';
import { reportOf } from './report-of.js';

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
    const matches = lookup.matches.slice(0, settings.limit);
    const found = answerOf(
      memory,
      { ...lookup, matches },
      await fixDiffs(
        memory,
        matches.map(({ regression }) => regression),
      ),
    );
    const alike = lookup.matches.filter(({ basis }) => basis.includes('text')).length;
    const kind =
      lookup.category === 'other'
        ? 'The kind of this failure is unknown.'
        : `This ${lookup.confidence < 0.7 ? 'may be' : 'looks like'} ${nameOf(lookup.category)}.`;
    const seen =
      lookup.matches.length === 0
        ? `Nothing like it is among the ${count(memory.kept.length, 'regression')} on record.`
        : `Past regressions: ${alike} with like text, and ${lookup.matches.length - alike} more of the same kind.`;
    const nextStep =
      found.matches[0]?.diff === undefined ? undefined : `Read the fix of ${found.matches[0].regression.id} first.`;
    return reportOf(
      { title: 'Similar failures', verdict: `${kind} ${seen}`, nextStep, blocks: answerBlocks(found) },
      answerJson(found, context.repositoryUrl),
    );
  },
});
