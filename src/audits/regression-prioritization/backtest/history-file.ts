import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { addTo, compareText } from '../../../core/collections.js';
import { UsageError } from '../../../core/errors.js';
import { parseJsonLines } from '../../../sources/files/json-lines.js';
import { readNamedFile } from '../../../sources/files/named-files.js';
import { decodeText } from '../../../sources/files/text.js';
import type { Build } from '../../../results/build.js';

const lineSchema = z.object({
  id: z.union([z.string(), z.number()]).nullish(),
  time: z.union([z.string(), z.number()]).nullish(),
  changed: z.array(z.string()).nullish(),
  tests: z.array(z.tuple([z.string(), z.number().min(0), z.literal([0, 1, false, true])])),
});

const expected = 'Each line must be one build: {"id", "time", "changed", "tests": [[name, durationMs, failed], …]}.';

/** Reads builds from JSON Lines, plain or gzipped, oldest first. */
export function readHistoryFile(path: string): Build[] {
  const text = readNamedFile(path, textOf, { remedy: 'Give a JSON Lines file, plain or gzipped.' });
  return parseJsonLines(text, lineSchema, (line, cause) => {
    if (!(cause instanceof z.ZodError)) return new UsageError(`${path}:${line} is not JSON.`, expected);
    const field = z.core.toDotPath(cause.issues[0]?.path ?? []) || 'the line';
    return new UsageError(`${path}:${line}: ${field} is missing or wrong.`, expected);
  }).map(({ line, data }) => buildFrom(data, line));
}

function textOf(bytes: Buffer): string {
  return decodeText(bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes);
}

function buildFrom(data: z.output<typeof lineSchema>, lineNumber: number): Build {
  const durations = new Map<string, number>();
  // The order in which a build lists its tests may give its outcomes away.
  const tests = data.tests.sort(([a], [b]) => compareText(a, b));
  for (const [name, durationMs] of tests) addTo(durations, name, durationMs);
  return {
    id: String(data.id ?? lineNumber),
    time: typeof data.time === 'number' ? data.time : Date.parse(data.time ?? '') / 1000 || 0,
    ref: undefined,
    commit: undefined,
    edited: false,
    revision: undefined,
    parts: [],
    onDefaultBranch: true,
    changed: data.changed ?? undefined,
    renamed: [],
    closeness: new Map(),
    tests: [...durations.keys()],
    durations: [...durations.values()],
    skipped: new Set(),
    unmapped: new Set(durations.keys()),
    failed: new Map(tests.filter(([, , failed]) => failed).map(([name]) => [name, []])),
    flaky: new Map(),
  };
}
