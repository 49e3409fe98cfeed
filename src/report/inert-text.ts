/* The one place that makes untrusted text harmless, for each kind of destination. */
import { stripVTControlCharacters } from 'node:util';
import type { InlineCode, Text } from 'mdast';
import { maskEnvironment } from '../core/environment-secrets.js';

// Joiners are left alone, because Persian, Indic scripts and emoji are spelt with them.
const invisible = /(?!\u200c|\u200d|[\n\t])[\p{Cc}\p{Cf}\p{Cs}\u2028\u2029]/gu;

/** What GitHub acts on even in escaped text: mentions, references, addresses, emoji codes and maths. */
const liveOnGitHub = /[@$]|#\d|\bgh-\d|:\/\/|www\.|:[\w+-]+:|(?:mailto|xmpp):/i;

/** Keeps the lines, and drops terminal escapes, other control characters, bidi overrides and this process's secrets. */
export function printableLines(text: string): string {
  return maskEnvironment(stripVTControlCharacters(text.replace(/\r\n?/g, '\n')).replace(invisible, ''));
}

export function printableLine(text: string): string {
  return printableLines(text).replace(/\s+/g, ' ');
}

export function markdownCode(text: string): InlineCode {
  // In a table, parsers disagree on whether a pipe after a backslash ends the cell.
  return { type: 'inlineCode', value: printableLine(text).trim().replaceAll('\\|', '\\ |') || '-' };
}

/** Text as mdast nodes. Backtick spans become code, and so does each word that GitHub would bring to life. */
export function markdownText(text: string): (Text | InlineCode)[] {
  return printableLine(text)
    .split(/`([^`]+)`/)
    .flatMap((part, index) => (index % 2 === 1 ? [markdownCode(part)] : quoteLiveWords(part)));
}

function quoteLiveWords(text: string): (Text | InlineCode)[] {
  const words = liveOnGitHub.test(text) ? text.split(/( |[()]|[,.;](?= |$))/) : [text];
  return words.map((word) => (liveOnGitHub.test(word) ? markdownCode(word) : { type: 'text', value: word }));
}

/** For an HTML element's content, where Markdown does not apply. */
export function htmlText(text: string): string {
  return markdownText(text)
    .map(({ type, value }) => {
      const escaped = escapeHtml(value);
      return type === 'inlineCode' ? `<code>${escaped}</code>` : escaped;
    })
    .join('');
}

/** For an element's content or a quoted attribute. `[` and `::` are escaped too, as a runner's log may get the page. */
export function escapeHtml(printable: string): string {
  return printable.replace(/[&<>"[]|:(?=:)/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A quoted Mermaid string. Its grammar has no escapes, so only harmless characters stay. */
export function mermaidString(text: string): string {
  const harmless = printableLine(text).replace(/[^\p{L}\p{N} .,/()+=_%-]|%(?=%)/gu, ' ');
  return `"${harmless.trim() || '-'}"`;
}

/** JSON that means the same, and that a runner's log does not obey. No line of JSON can start with `::`. */
export function inertJson(data: unknown, replace = (value: unknown): unknown => value): string {
  const masked = (_: string, original: unknown): unknown => {
    const value = replace(original);
    return typeof value === 'string' ? maskEnvironment(value) : value;
  };
  return `${JSON.stringify(data, masked, 2).replaceAll('##[', '##\\u005b')}\n`;
}

/** For a runner's log, which obeys a line that starts with `::` or holds `##[`. */
export function logText(text: string): string {
  return withoutLogCommands(printableLines(text));
}

/**
 * Lines of paths that a program reads, and that a runner's log does not obey. `./` changes no path. A line with `##[`
 * has no such other spelling, so it is quoted as git quotes unusual paths.
 */
export function inertPaths(text: string): string {
  return text
    .replace(/^(?=[^\S\n]*::)/gm, './')
    .replace(/^.*$/gm, (line) => (line.includes('##[') ? JSON.stringify(line).replaceAll('##[', '##\\133') : line));
}

/** For text that is printable already, and whose colours must stay. */
export function withoutLogCommands(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, '$1: ').replaceAll('##[', '## [');
}
