/* Cases that still run, and whose failures fail nothing until a date. */
import { z } from 'zod';
import { isoDay, shorten } from '../core/wording.js';
import { strictness, type Strictness } from '../project/strictness.js';
import { forwardSlashes } from '../sources/files/paths.js';
import { longestCaseName } from './build.js';

const entrySchema = z.strictObject({
  test: z.string().min(1).describe("The test file's path, or the id of a test that has no file."),
  name: z.string().min(1).optional().describe("The case's name. Without it, every case of the test."),
  reason: z.string().min(1).describe('Why it is quarantined.'),
  until: z.iso.date('Write the date as YYYY-MM-DD').describe('The last day of the quarantine, in UTC.'),
});

export type QuarantineEntry = z.output<typeof entrySchema>;

interface CaseId {
  test: string;
  name?: string;
}

/** A change may remove, narrow, shorten or reword an entry. Whatever else it asks for, it gets what the base grants. */
const withinBase: Strictness = {
  choose: (base: QuarantineEntry[], own: QuarantineEntry[]) =>
    own.flatMap((entry) => {
      const wider = quarantineOf(base, entry);
      if (wider) return wider.until < entry.until ? { ...entry, until: wider.until } : entry;
      return base.filter((narrower) => covers(entry, narrower));
    }),
};

export const quarantineSettings = {
  quarantine: z
    .array(entrySchema)
    .default([])
    .describe('Test cases whose failures fail nothing until a date. `hindsight quarantine` adds one.')
    .register(strictness, withinBase),
};

/** A path may have been typed with `./`, or with backslashes. A PHP class has those too, but no extension. */
export function testOf({ test }: CaseId): string {
  return /\.\w+$/.test(test) ? forwardSlashes(test).replace(/^\.\//, '') : test;
}

/** An entry may leave out the class or suite that leads a case's name. */
export function covers(entry: CaseId, { test, name }: CaseId): boolean {
  if (testOf(entry) !== testOf({ test })) return false;
  if (entry.name === undefined) return true;
  if (name === undefined) return false;
  const wanted = shorten(entry.name, longestCaseName);
  return shorten(name, longestCaseName) === wanted || [' › ', ' > '].some((mark) => name.endsWith(mark + wanted));
}

/** Of the entries that cover a case, the one that ends last. It may have ended. */
export function quarantineOf(entries: readonly QuarantineEntry[], id: CaseId): QuarantineEntry | undefined {
  const covering = entries.filter((entry) => covers(entry, id));
  return covering.find(({ until }) => covering.every((other) => other.until <= until));
}

/** `now` is in seconds since the epoch. */
export function hasEnded({ until }: QuarantineEntry, now: number): boolean {
  return isoDay(now) > until;
}

export function isQuarantined(entries: readonly QuarantineEntry[], id: CaseId, now: number): boolean {
  const entry = quarantineOf(entries, id);
  return entry !== undefined && !hasEnded(entry, now);
}
