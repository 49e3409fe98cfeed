import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { isFields } from '../core/plain-data.js';
import { manyStrings } from '../state/stored-file.js';

const namesByFile = z.custom<Record<string, string[]>>(
  (value) => isFields(value) && Object.values(value).every((names) => manyStrings.safeParse(names).success),
);

/** One line of what a probe in `injected/` writes. Paths are absolute. A test file may have several records. */
const reachRecord = z.object({
  /** The test file. Empty for what ran once on behalf of all of them. */
  test: z.string().optional(),
  /** In its place for Go, which runs a folder's test files as one program. */
  package: z.string().optional(),
  /** The functions that ran, and those that are known and did not. */
  executed: namesByFile,
  idle: namesByFile,
  /** The files that were loaded as modules, those that were read as data, and the folders that were listed. */
  loaded: manyStrings.default([]),
  read: manyStrings,
  listed: manyStrings,
  /** The paths of which it asked only whether they exist, or how large they are. */
  checked: manyStrings.default([]),
  /** It did something that the probe cannot follow, such as starting a process. */
  opaque: z.boolean().default(false),
});

export type ReachRecord = z.output<typeof reachRecord>;

/** One file at a time, since a large suite writes far more than is kept. Throws on a record that was cut off. */
export function* readReachRecords(folder: string): Generator<ReachRecord> {
  for (const name of readdirSync(folder).filter((each) => each.endsWith('.jsonl'))) {
    const lines = readFileSync(join(folder, name), 'utf8').split('\n');
    for (const line of lines) if (line !== '') yield reachRecord.parse(JSON.parse(line));
  }
}
