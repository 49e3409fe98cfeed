import { checkbox } from '../../sources/markdown/document.js';
import { plainText } from '../../sources/markdown/inline.js';
import { withoutContainers } from '../../sources/markdown/structure.js';

const bookkeeping =
  /^(?:(?:\S+ )?status|state|priority|prio|owner|done|implemented|verified(?: by)?|tested|tests?|test files?|coverage|covered by|updated|last updated|phase|milestone|notes?|source|tasks?|evidence|result)$/i;

const progressTag =
  /[[(](?:(?:not |partially )?(?:implemented|started|verified|tested|met)|done|achieved|completed?|in progress|wip|todo|pending|planned|p\d)[\])]/g;

/** The end of a line before a list item, unless it has punctuation or the item is a step such as "THEN …". */
const betweenItems = /(?<=[\p{L}\d)`])\n(?= *(?:[-*+]|\d+\.) (?![*_]*(?:given|when|then|and|but)\b))/giu;

/** A field or column that tracks the work on a criterion, and says nothing of what is required. */
export function isBookkeeping(label: string): boolean {
  return bookkeeping.test(label);
}

/** What a reader sees of one line: no list mark, checkbox, emphasis, comment or link address. Code keeps its signs. */
export function plainLine(line: string): string {
  const content = withoutContainers(line)
    .replace(/^#{1,6} +|^(?:`{3,}|~{3,}).*/, '')
    .replace(checkbox, '');
  return plainText(content.includes('<!--') ? content.replace(/(?<!`)<!--.*?(?:-->|$)/g, ' ') : content);
}

export function wordingOf(lines: readonly string[]): string {
  return lines
    .join('\n')
    .replace(/<!--[^]*?(?:-->|$)/g, '')
    .replace(betweenItems, ',\n')
    .split('\n')
    .map(plainLine)
    .filter((line) => !/^[-|:= ]*$/.test(line) && !isBookkeeping(/^([^:]{1,20}):/.exec(line)?.[1] ?? ''))
    .join(' ')
    .replace(/\s+/g, ' ');
}

/** Equal for two wordings that differ only in layout, case, punctuation, tick marks or a tag such as "(done)". */
export function normaliseWording(wording: string): string {
  return wording
    .normalize('NFKC')
    .toLowerCase()
    .replace(progressTag, '')
    .replace(/(?<=\d)[.,](?=\d)|(?<=\s)-(?=\d)|!(?==)/g, '=')
    .replace(/[^\p{L}\p{N}<>=≤≥≠%$€£+]/gu, '');
}
