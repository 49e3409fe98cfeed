import { sum } from 'es-toolkit';
import { z } from 'zod';
import { compareText, groupBy } from '../../core/collections.js';
import { categories } from '../faults/categories.js';
import type { Pattern } from '../patterns/patterns.js';

/** The only words that leave a repository. A list of what to hide would sooner or later miss a name. */
const commonWords = new Set(
  `a access after allowed already an and argument arguments array assertion assertionerror at attribute attributeerror
  be before boolean bounds buffer but by call callable called cannot cast closed concurrent config configuration
  connection constructor convert could deadlock defined denied dereference destructure detected division does double
  econnrefused econnreset emfile enoent environment equal error etimedout exceeded exception exist expected failed
  failure false fatal fault file files find float for found free from function got has have heap importerror in index
  indexerror instance int integer invalid is iterable key keyerror keyword leak length list lock many maximum memory
  method mismatch missing module modulenotfounderror must named nan nil no none nonetype not null nullpointerexception
  number object of on open operand or oserror out overflow panic permission pointer positional promise properties
  property race range rangeerror read reading received referenceerror refused rejection required resolve runtime
  runtimeerror segmentation set setting size stack str string subscriptable such syntaxerror timed timeout timeouterror
  to too true type typeerror uncaught undefined unexpected unhandled unknown unsupported use validation
  validationerror value valueerror variable was with zero zerodivisionerror`.split(/\s+/),
);

const mostWords = 24;
const leastCommonWords = 2;
const mostShapes = 20;

/** An error with everything but common words blanked: `typeerror cannot read properties of undefined reading _`. */
export function errorShape(error: string): string | undefined {
  const words = error
    .slice(0, 1000)
    .toLowerCase()
    // What is quoted is a name, even where it is also a common word.
    .replace(/(?<!\w)(['"`])(?!nonetype\1)[^'"`]*\1/g, ' _ ')
    .split(/\s+/)
    .map((word) => word.replace(/^[([]+|[)\]:,.!]{1,4}$/g, ''))
    .filter(Boolean)
    .map((word) => (word === "'nonetype'" ? 'nonetype' : word))
    .map((word) => (commonWords.has(word) ? word : '_'))
    .filter((word, index, all) => word !== '_' || all[index - 1] !== '_')
    .slice(0, mostWords);
  return words.filter((word) => word !== '_').length < leastCommonWords ? undefined : words.join(' ');
}

const digest = z.string().regex(/^[0-9a-f]{0,64}$/);
const positiveCount = z.int().min(1).max(1e9);

export const poolSchema = z.object({
  /** A digest that lets a later export replace an earlier one. */
  project: digest,
  /** The digest under which earlier releases exported the project. */
  replaces: digest.optional(),
  patterns: z
    .array(
      z.object({
        category: z.enum(categories),
        occurrences: positiveCount,
        shapes: z
          .array(z.object({ shape: z.string().regex(/^[a-z_ ]{1,600}$/), count: positiveCount }))
          .max(mostShapes),
      }),
    )
    .max(categories.length),
});
export type PoolExport = z.output<typeof poolSchema>;
export type PoolPattern = PoolExport['patterns'][number];

export function poolPatterns(patterns: readonly Pattern[]): PoolPattern[] {
  return patterns.map(({ category, members }) => ({
    category,
    occurrences: members.length,
    shapes: commonestShapes(
      members.flatMap(({ error }) => errorShape(error ?? '') ?? []).map((shape) => ({ shape, count: 1 })),
    ),
  }));
}

export function occurrencesIn({ patterns }: PoolExport): number {
  return sum(patterns.map(({ occurrences }) => occurrences));
}

/** One entry for each category, over all the projects. */
export function mergePool(pool: readonly PoolExport[]): PoolPattern[] {
  const byCategory = groupBy(
    pool.flatMap(({ patterns }) => patterns),
    ({ category }) => category,
  );
  return [...byCategory].map(([category, own]) => ({
    category,
    occurrences: sum(own.map(({ occurrences }) => occurrences)),
    shapes: commonestShapes(own.flatMap(({ shapes }) => shapes)),
  }));
}

function commonestShapes(shapes: PoolPattern['shapes']): PoolPattern['shapes'] {
  return [...groupBy(shapes, ({ shape }) => shape)]
    .map(([shape, own]) => ({ shape, count: sum(own.map(({ count }) => count)) }))
    .sort((a, b) => b.count - a.count || compareText(a.shape, b.shape))
    .slice(0, mostShapes);
}
