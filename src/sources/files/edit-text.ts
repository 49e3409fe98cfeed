import { isUtf8 } from 'node:buffer';

/**
 * Edits a file in its own encoding, and leaves every other byte as it is. `edit` gets the text with its own line ends.
 * Undefined where what it adds is not ASCII and the encoding is not known.
 */
export function editText(bytes: Buffer, added: readonly string[], edit: (text: string) => string): Buffer | undefined {
  const mark =
    ['fffe', 'feff', 'efbbbf'].find((hex) => bytes.subarray(0, hex.length / 2).toString('hex') === hex) ?? '';
  const body = Buffer.from(bytes.subarray(mark.length / 2));
  const isUtf16 = mark.length === 4;
  if (isUtf16 && body.length % 2 === 1) return undefined;
  const isUnknown = !isUtf16 && !isUtf8(body);
  if (isUnknown && added.some((text) => /\P{ASCII}/u.test(text))) return undefined;

  // Each of these gives back the bytes that it read.
  const encoding = isUtf16 ? 'utf16le' : isUnknown ? 'latin1' : 'utf8';
  const inFileOrder = (units: Buffer): Buffer => (mark === 'feff' ? units.swap16() : units);
  const edited = edit(inFileOrder(body).toString(encoding));
  return Buffer.concat([Buffer.from(mark, 'hex'), inFileOrder(Buffer.from(edited, encoding))]);
}
