import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { version as release } from '../core/identity.js';

/** Plain data that can be derived again. Losing any of it changes no result, so no call ever fails. */
export interface Cache {
  /** What was last written under this name and version. Raise the version whenever the data's meaning changes. */
  read(name: string, version: number): unknown;
  write(name: string, version: number, data: unknown): void;
}

const checksumBytes = 20;

export const noCache: Cache = { read: () => undefined, write: () => undefined };

/** Each release has entries of its own, since its rules may derive other data from the same input. */
export function folderCache(folder: string): Cache {
  const pathOf = (name: string, version: number): string =>
    join(folder, `${encodeURIComponent(name)}.v${version}.${release}`);
  return {
    read(name, version) {
      try {
        const file = readFileSync(pathOf(name, version));
        const payload = file.subarray(checksumBytes);
        return checksumOf(payload).equals(file.subarray(0, checksumBytes))
          ? (deserialize(payload) as unknown)
          : undefined;
      } catch {
        return undefined;
      }
    },
    write(name, version, data) {
      const payload = serialize(data);
      // Unlike `replaceFile`, this does not wait for the disk. The checksum shows a write that was cut short.
      const draft = join(folder, `${randomUUID()}.tmp`);
      try {
        mkdirSync(folder, { recursive: true });
        writeFileSync(draft, Buffer.concat([checksumOf(payload), payload]));
        renameSync(draft, pathOf(name, version));
      } catch {
        // A full or read-only disk only makes the next run slower.
      }
    },
  };
}

function checksumOf(payload: Buffer): Buffer {
  return createHash('sha1').update(payload).digest();
}

/** Data kept as JSON until it is needed: one string loads from the cache far faster than many small objects. */
export type Packed<Data> = string & { readonly holds?: Data };

export function pack<Data>(data: Data): Packed<Data> {
  return JSON.stringify(data);
}

export function unpack<Data>(packed: Packed<Data>): Data {
  return JSON.parse(packed) as Data;
}
