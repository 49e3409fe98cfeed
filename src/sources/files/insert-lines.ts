import { isUtf8 } from 'node:buffer';
import { groupBy } from '../../core/collections.js';

export interface Insertion {
  /** The text goes in above this line. */
  line: number;
  text: string;
}

/**
 * Inserts lines in the file's own encoding and line ends, and leaves every other byte as it is. Undefined where the
 * text is not ASCII and the encoding is not known.
 */
export function insertLines(bytes: Buffer, insertions: readonly Insertion[]): Buffer | undefined {
  const mark =
    ['fffe', 'feff', 'efbbbf'].find((hex) => bytes.subarray(0, hex.length / 2).toString('hex') === hex) ?? '';
  const body = Buffer.from(bytes.subarray(mark.length / 2));
  const isUtf16 = mark.length === 4;
  if (isUtf16 && body.length % 2 === 1) return undefined;
  const isUnknown = !isUtf16 && !isUtf8(body);
  if (isUnknown && insertions.some(({ text }) => /\P{ASCII}/u.test(text))) return undefined;

  // Each of these gives back the bytes that it read.
  const encoding = isUtf16 ? 'utf16le' : isUnknown ? 'latin1' : 'utf8';
  const inFileOrder = (units: Buffer): Buffer => (mark === 'feff' ? units.swap16() : units);
  const lines = inFileOrder(body)
    .toString(encoding)
    .split(/(?<=\n|\r(?!\n))/);
  const endOf = (index: number): string | undefined => /\r\n$|[\r\n]$/.exec(lines[index]?.slice(-2) ?? '')?.[0];
  const byLine = groupBy(insertions, ({ line }) => line);
  const edited = lines.map((own, index) => {
    const end = endOf(index) ?? endOf(index - 1) ?? '\n';
    return (byLine.get(index + 1) ?? []).map(({ text }) => text + end).join('') + own;
  });
  return Buffer.concat([Buffer.from(mark, 'hex'), inFileOrder(Buffer.from(edited.join(''), encoding))]);
}
