import { gunzipSync, gzipSync } from 'node:zlib';
import { z } from 'zod';
import { mebibyte } from '../sources/files/limits.js';
import type { StateSnapshot } from './state-store.js';

export interface StoredFormat<Data> {
  /** Raise it when an older release would misread the data. The schema must go on accepting earlier versions. */
  version: number;
  schema: z.ZodType<Data>;
}

/** A file that is not `ok` is to be reported, and neither overwritten nor removed. */
export type Stored<Data> = { status: 'ok'; data: Data } | { status: 'damaged' | 'newer'; problem: string };

/** Far faster than `z.array` over many thousands of values. */
export function longArray<Item>(isItem: (value: unknown) => boolean): z.ZodType<Item[]> {
  return z.custom<Item[]>((value) => Array.isArray(value) && value.every(isItem));
}

export const manyStrings = longArray<string>((value) => typeof value === 'string');

const envelope = z.object({ version: z.int().positive(), data: z.unknown().optional() });
const mostUnpackedBytes = 256 * mebibyte;

/** JSON with its format version, gzipped if the path ends in `.gz`. */
export function encodeStored<Data>(path: string, { version }: StoredFormat<Data>, data: Data): Buffer {
  const json = Buffer.from(`${JSON.stringify({ version, data })}\n`);
  return path.endsWith('.gz') ? gzipSync(json) : json;
}

export function decodeStored<Data>(path: string, bytes: Buffer, format: StoredFormat<Data>): Stored<Data> {
  const file = envelope.safeParse(parseJson(path, bytes)).data;
  if (file && file.version > format.version) {
    return {
      status: 'newer',
      problem: `The stored file ${path} has format version ${file.version}, and this release reads up to ${format.version}. It was left as it is. Upgrade Hindsight.`,
    };
  }
  const content = file && format.schema.safeParse(file.data);
  if (content?.success) return { status: 'ok', data: content.data };
  return {
    status: 'damaged',
    problem: `The stored file ${path} is damaged. It was left as it is. Restore it, or delete it to go on without it.`,
  };
}

export async function readStored<Data>(
  snapshot: StateSnapshot,
  path: string,
  format: StoredFormat<Data>,
): Promise<Stored<Data> | { status: 'absent' }> {
  const bytes = (await snapshot.read([path])).get(path);
  return bytes ? decodeStored(path, bytes, format) : { status: 'absent' };
}

function parseJson(path: string, bytes: Buffer): unknown {
  try {
    const json = path.endsWith('.gz') ? gunzipSync(bytes, { maxOutputLength: mostUnpackedBytes }) : bytes;
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(json));
  } catch {
    return undefined;
  }
}
