import { isUtf8 } from 'node:buffer';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { decodeText, sniffEncoding } from '../files/text.js';

const chunkBytes = 64 * 1024;
const lessThan = 0x3c;

/** An XML file as text, a chunk at a time. No chunk ends inside a character, or inside the marks around CDATA. */
export function* xmlChunks(path: string, onBytes?: (bytes: Buffer) => void): Generator<string> {
  let unfinished = '';
  let inCdata = false;
  for (const decoded of withoutLongMiddles(textChunks(path, onBytes))) {
    const text = unfinished + decoded;
    const end = text.length - (/(?:<[![CDAT]*|\]{1,2})$/.exec(text.slice(-9))?.[0].length ?? 0);
    const chunk = text.slice(0, end);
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

function* textChunks(path: string, onBytes?: (bytes: Buffer) => void): Generator<string> {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(chunkBytes);
    let decode: ((bytes: Buffer) => string) | undefined;
    for (let length; (length = readSync(file, buffer)) > 0;) {
      const bytes = buffer.subarray(0, length);
      onBytes?.(bytes);
      decode ??= decoderFor(bytes);
      yield decode(bytes);
    }
  } finally {
    closeSync(file);
  }
}

/** The declared encoding is ignored: redirecting or saving a report changes the bytes and not the declaration. */
function decoderFor(start: Buffer): (bytes: Buffer) => string {
  const encoding = sniffEncoding(start);
  if (encoding !== 'utf-8') {
    const decoder = new TextDecoder(encoding);
    return (bytes) => decoder.decode(bytes, { stream: true }).replaceAll('\r\n', '\n');
  }
  let unfinished = Buffer.alloc(0);
  return (next) => {
    const bytes = unfinished.length > 0 ? Buffer.concat([unfinished, next]) : next;
    const end = lastBoundary(bytes);
    unfinished = Buffer.from(bytes.subarray(end));
    const whole = bytes.subarray(0, end);
    return isUtf8(whole) ? decodeText(whole) : decodeTagByTag(whole);
  };
}

/** Before a last character that may be incomplete, or a carriage return whose line feed may follow. */
function lastBoundary(bytes: Buffer): number {
  if (bytes.at(-1) === 0x0d) return bytes.length - 1;
  for (let back = 1; back <= 3; back++) {
    const byte = bytes.at(-back) ?? 0;
    if (byte < 0x80) break;
    if (byte >= 0xc0) return bytes.length - back;
  }
  return bytes.length;
}

/** A stray byte in one test's output must not turn its neighbours' names into Windows-1252. */
function decodeTagByTag(bytes: Buffer): string {
  let text = '';
  for (let start = 0, end; start < bytes.length; start = end) {
    const next = bytes.indexOf(lessThan, start + 1);
    end = next === -1 ? bytes.length : next;
    text += decodeText(bytes.subarray(start, end));
  }
  return text;
}
