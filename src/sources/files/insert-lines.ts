import { groupBy } from '../../core/collections.js';
import { editText } from './edit-text.js';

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
  const byLine = groupBy(insertions, ({ line }) => line);
  const added = insertions.map(({ text }) => text);
  return editText(bytes, added, (whole) => {
    const lines = whole.split(/(?<=\n|\r(?!\n))/);
    const endOf = (index: number): string | undefined => /\r\n$|[\r\n]$/.exec(lines[index]?.slice(-2) ?? '')?.[0];
    const edited = lines.map((own, index) => {
      const end = endOf(index) ?? endOf(index - 1) ?? '\n';
      return (byLine.get(index + 1) ?? []).map(({ text }) => text + end).join('') + own;
    });
    return edited.join('');
  });
}
