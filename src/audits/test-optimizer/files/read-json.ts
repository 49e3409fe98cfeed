import { z } from 'zod';
import { explainIssue, keyPath } from '../../../config/explain-issue.js';
import { parseForgivingly } from '../../../config/parse-forgivingly.js';
import { messageOf, UsageError } from '../../../core/errors.js';
import { parseLenientJson } from '../../../sources/files/lenient-json.js';
import { mebibyte, refuseDeepData, refuseOversized } from '../../../sources/files/limits.js';
import { decodeText, withoutCodeFence } from '../../../sources/files/text.js';

/** Timings of a very large suite take this much. */
const largestFile = 128 * mebibyte;

/** Nulls are left out, as if the key were absent. */
export function parseJson(path: string, bytes: Buffer): unknown {
  refuseOversized(path, bytes.length, largestFile);
  const data = parseText(path, withoutCodeFence(decodeText(bytes)));
  refuseDeepData(path, data);
  return withoutNulls(data);
}

function withoutNulls(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  if (Array.isArray(value)) return value.map(withoutNulls);
  const entries = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutNulls(inner)]));
}

function parseText(path: string, text: string): unknown {
  try {
    return parseLenientJson(text);
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const cause = messageOf(error)
      .replace(/\s+/g, ' ')
      .replace(/ is not valid JSON$/, '');
    const line = position === undefined ? '' : `:${text.slice(0, Number(position)).split('\n').length}`;
    throw new UsageError(
      `${path}${line} is not valid JSON: ${cause}.`,
      'Fix the file, or delete it and measure again.',
    );
  }
}

export function check<Data>(where: string, schema: z.ZodType<Data>, data: unknown): Data {
  const result = parseForgivingly(schema, data);
  if (result.success) return result.data;
  const { keys, problem, remedy } = explainIssue(schema, data, result.error);
  throw new UsageError(`${where}: ${keyPath(keys) || 'the content'} ${problem}.`, remedy);
}

/** An array of entries with distinct ids. An object that holds it under the file's name is accepted too. */
export function checkEntries<Entry extends { id: string }>(
  path: string,
  wrapper: string,
  schema: z.ZodType<Entry>,
  data: unknown,
): Entry[] {
  const items = z.object({ [wrapper]: z.array(z.unknown()) }).safeParse(data).data?.[wrapper] ?? data;
  const named = z.object({ id: z.string() });
  const positions = new Map<string, number>();
  return check(path, z.array(z.unknown()), items).map((item, index) => {
    const name = named.safeParse(item).data?.id;
    const entry = check(`${path}, entry ${index + 1}${name ? ` (${name})` : ''}`, schema, item);
    const first = positions.get(entry.id);
    if (first !== undefined) {
      throw new UsageError(
        `${path}, entry ${index + 1}: the id ${entry.id} is a duplicate of entry ${first + 1}.`,
        'Give each entry an id of its own.',
      );
    }
    positions.set(entry.id, index);
    return entry;
  });
}
