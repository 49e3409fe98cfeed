import { shorten } from '../../../core/wording.js';
import type { Range } from '../model.js';
import { lineAt, withoutComments, type SourceText } from '../source-text.js';

/** A piece of code as a report shows it: on one line, and short. */
export interface Excerpt {
  line: number;
  text: string;
}

export function excerptOf(source: SourceText, { start, end }: Range): Excerpt {
  const range = { start, end: Math.min(end, start + 600) };
  const written = withoutComments(source, range).trim() || source.text.slice(range.start, range.end).trim();
  const text = written.replace(/\s+/g, ' ').replace(/(?<=[([]) |,? (?=[)\]])| (?=\.\w)/g, '');
  return { line: lineAt(source, start), text: shorten(text, 140) };
}

/** From an offset to the end of its line. */
export function restOfLine(source: SourceText, start: number): Range {
  return { start, end: source.lineStarts[lineAt(source, start)] ?? source.text.length };
}
