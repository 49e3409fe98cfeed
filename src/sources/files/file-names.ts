/*
 * Git and Linux allow any bytes in a file's name. A byte that is not part of valid UTF-8 is spelled `%E9`, so that
 * different names stay different and the file can be opened again.
 */
import { isUtf8 } from 'node:buffer';

/** In Latin-1 text: what has the shape of one UTF-8 character of several bytes, or else one byte above ASCII. */
const highBytes = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;
const escapedByte = /%([89A-F][0-9A-F])/;

export function decodeFileNames(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(highBytes, (match) => {
    const character = Buffer.from(match, 'latin1');
    return isUtf8(character) ? character.toString() : character.toString('hex').toUpperCase().replace(/../g, '%$&');
  });
}

/** The bytes that a name with escapes stands for. Undefined if it has none. */
export function escapedNameBytes(name: string): Buffer | undefined {
  const parts = name.split(escapedByte);
  if (parts.length === 1) return undefined;
  return Buffer.concat(parts.map((part, index) => Buffer.from(part, index % 2 === 0 ? 'utf8' : 'hex')));
}
