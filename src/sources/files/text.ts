import { isUtf8 } from 'node:buffer';

// What Windows-1252 has at 0x80 to 0x9f, where Latin-1 has control characters. Some releases of Node mix the two up.
const windows1252 = '€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** Tells UTF-16 by its byte order mark or, without one, by the zero bytes between ASCII characters. */
export function sniffEncoding(bytes: Uint8Array): Encoding {
  const [a, b, c, d] = bytes;
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le';
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return 'utf-16be';
  return 'utf-8';
}

/** A file as people save it (UTF-8, UTF-16 or Windows-1252; any line ends) as text with LF and no byte order mark. */
export function decodeText(bytes: Buffer): string {
  const text = decode(bytes).replace(/^\ufeff/, '');
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** For data that was copied from a chat or a README, fence and all. Line numbers stay as they are. */
export function withoutCodeFence(text: string): string {
  return text.trimStart().startsWith('```') ? text.replace(/^```\w* *$/gm, '') : text;
}

/** Text pasted from a web page has no-break spaces, which neither Markdown nor YAML takes for spaces. */
export function withPlainSpaces(text: string): string {
  return text.replaceAll('\u00a0', ' ');
}

function decode(bytes: Buffer): string {
  const encoding = sniffEncoding(bytes);
  if (encoding !== 'utf-8') return new TextDecoder(encoding).decode(bytes);
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString('latin1')
    .replace(/[\x80-\x9f]/g, (control) => windows1252.charAt(control.charCodeAt(0) - 0x80));
}
