import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import { z } from 'zod';
import { snapshotOf } from '../../src/state/snapshots.js';
import { decodeStored, encodeStored, readStored } from '../../src/state/stored-file.js';

const format = { version: 2, schema: z.object({ names: z.array(z.string()) }) };
const data = { names: ['café'] };

describe('a stored file', () => {
  it.each(['a/b.json', 'a/b.json.gz'])('is read back from %s', async (path) => {
    const snapshot = snapshotOf(new Map([[path, encodeStored(path, format, data)]]));
    expect(await readStored(snapshot, path, format)).toEqual({ status: 'ok', data });
    expect(await readStored(snapshot, 'a/other.json', format)).toEqual({ status: 'absent' });
  });

  it('is JSON with its version', () => {
    expect(JSON.parse(gunzipSync(encodeStored('a.json.gz', format, data)).toString())).toEqual({ version: 2, data });
  });

  it('of a newer version is told from a damaged one, whatever its shape', () => {
    expect(decodeStored('a.json', Buffer.from('{"version":3}'), format)).toEqual({
      status: 'newer',
      problem: expect.stringMatching(/a\.json has format version 3.*Upgrade/),
    });
  });

  it.each([
    ['empty', 'a.json', Buffer.alloc(0)],
    ['cut off', 'a.json.gz', encodeStored('a.json.gz', format, data).subarray(0, 30)],
    ['without a version', 'a.json', Buffer.from('{"data":{"names":[]}}')],
    ['of another shape', 'a.json', Buffer.from('{"version":2,"data":{"names":[1]}}')],
    ['not UTF-8', 'a.json', Buffer.from('{"version":2,"data":{"names":["\xff"]}}', 'latin1')],
  ])('is damaged when it is %s', (_, path, bytes) => {
    expect(decodeStored(path, bytes, format)).toEqual({ status: 'damaged', problem: expect.stringContaining(path) });
  });
});
