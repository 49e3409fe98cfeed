import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/**
 * UTF-8, or UTF-16 with a byte order mark, as text with LF line ends. A byte that is not valid becomes U+FFFD. So does
 * each dash of a Windows-1252 file, which is why the readers of ids accept U+FFFD wherever they accept a dash.
 */
export function decodeText(bytes: Uint8Array): string {
  return withLineFeeds(legacyHookDecode(bytes));
}

/** With LF in place of CRLF and CR. */
export function withLineFeeds(text: string): string {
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
