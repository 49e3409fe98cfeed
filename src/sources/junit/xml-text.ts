import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { withLineFeeds } from '../files/text.js';

const chunkBytes = 64 * 1024;

/** An XML file as text, a chunk at a time. No chunk ends inside a character, a line end or the marks around CDATA. */
export function* xmlChunks(path: string, onBytes?: (bytes: Buffer) => void): Generator<string> {
  let unfinished = '';
  let inCdata = false;
  for (const decoded of withoutLongMiddles(textChunks(path, onBytes))) {
    const text = unfinished + decoded;
    const end = text.length - (/(?:<[![CDAT]*|\]{1,2}|\r)$/.exec(text.slice(-9))?.[0].length ?? 0);
    const chunk = withLineFeeds(text.slice(0, end));
    unfinished = text.slice(end);
    // The parser holds a CDATA section whole, and one of captured output can be most of the file.
    const [opened, closed] = [chunk.lastIndexOf('<![CDATA['), chunk.lastIndexOf(']]>')];
    const isAllCdata: boolean = inCdata && closed === -1;
    inCdata = isAllCdata || opened > closed;
    yield isAllCdata ? `${chunk}]]><![CDATA[` : chunk;
  }
  yield unfinished;
}

/** The last few characters. Enough to see a closing tag in any encoding, and no more. */
export function endOfFile(path: string): string {
  const file = openSync(path, 'r');
  try {
    const end = Buffer.alloc(256);
    const length = readSync(file, end, 0, end.length, Math.max(0, fstatSync(file).size - end.length));
    return end.toString('latin1', 0, length).replaceAll('\0', '').trimEnd();
  } finally {
    closeSync(file);
  }
}

/** Of a text or an attribute that fills many chunks, only the two ends are ever used. */
function* withoutLongMiddles(chunks: Iterable<string>): Generator<string> {
  let plain: string[] = [];
  for (const chunk of chunks) {
    if (/[<>"]/.test(chunk)) {
      yield* [...plain, chunk];
      plain = [];
    } else plain = [...plain.slice(0, 1), chunk];
  }
  yield* plain;
}

/** The declared encoding is ignored: redirecting or saving a report changes the bytes and not the declaration. */
function* textChunks(path: string, onBytes?: (bytes: Buffer) => void): Generator<string> {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(chunkBytes);
    let decoder: InstanceType<typeof TextDecoder> | undefined;
    for (let length; (length = readSync(file, buffer)) > 0;) {
      const bytes = buffer.subarray(0, length);
      onBytes?.(bytes);
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8');
      yield decoder.decode(bytes, { stream: true });
    }
  } finally {
    closeSync(file);
  }
}
