import { readMarkdown } from '../../sources/markdown/document.js';

/** An item with a checkbox. Unlike a milestone's task, it needs no id. */
export interface ChecklistItem {
  line: number;
  done: boolean;
  /** Its first paragraph, as plain text. It is worked out on first use. */
  title(): string;
  /** As written, with all that is listed under it up to the next checkbox. */
  source: string;
}

export function readChecklist(path: string, text: string): ChecklistItem[] {
  if (!/\[[ xX]\]/.test(text)) return [];
  const { lines, blocks } = readMarkdown(path, text);
  const items = blocks.filter(({ kind, checked }) => kind === 'item' && checked !== undefined);
  return items.map((item, index) => ({
    line: item.line,
    done: item.checked === true,
    title: () => item.text,
    source: lines.slice(item.line - 1, Math.min(item.lastLine, (items[index + 1]?.line ?? Infinity) - 1)).join('\n'),
  }));
}
