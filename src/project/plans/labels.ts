/* A milestone's label has one spelling here: M2, Phase 2B, Sprint 3 or WP01. */
import { posix } from 'node:path';
import { range } from 'es-toolkit';

const number = String.raw`(\d{1,3}(?:\.\d{1,2})?[a-z]?)(?![a-z\d])`;
const leading = new RegExp(
  String.raw`^(?:work package )?(milestone|phase|sprint|m|wp)[ #_-]{0,2}(?:m(?=\d))?(?:${number}|(N)\b)`,
  'i',
);
// Apple's processors and Maven's .m2 folder are no milestones.
const mentioned = new RegExp(
  String.raw`(?<![a-z\d.]|apple |macos |mac )(?:(milestone|phase|sprint)[ #_-]{0,2}m?|(m|wp))${number}(?! (?:macs?|macbooks?|chips?|pro|max|ultra)\b)`,
  'gi',
);
/** Much quicker to search for, and most texts lack it. */
const mayMention = /(?:m|wp|(?:milestone|phase|sprint)[ #_-]{0,2})\d/i;

const rangeEnd = /^(?:[-–](\d{1,2}))+(?![a-z\d]|\.\d)/i;

function spell(word: string, ordinal: string): string {
  const kind = word.toLowerCase();
  const plain = ordinal.toUpperCase().replace(/^0+(?=\d)/, '');
  if (kind === 'wp') return `WP${plain.padStart(2, '0')}`;
  return kind === 'phase' ? `Phase ${plain}` : kind === 'sprint' ? `Sprint ${plain}` : `M${plain}`;
}

/** Splits a heading such as "4.1 Milestone 2 — Checkout". */
export function labelledHeading(heading: string): { label: string; title: string } | undefined {
  const text = heading.replace(/^[^\p{L}]+/u, '');
  const [whole, word = '', ordinal, placeholder] = leading.exec(text) ?? [];
  if (whole === undefined) return undefined;
  return {
    label: spell(word, ordinal ?? placeholder ?? ''),
    title: text.slice(whole.length).replace(/^[\s:.—–\ufffd-]+/, ''),
  };
}

/** The milestone that a file such as M15-drug-search.md is named after. */
export function labelOfFile(path: string): { label: string; title: string } | undefined {
  const { name } = posix.parse(path);
  const named = /^\p{L}/u.test(name) ? labelledHeading(name) : undefined;
  return named?.label.startsWith('M') ? { ...named, title: named.title.replace(/[-_]+/g, ' ').trim() } : undefined;
}

/** Reads a cell such as "M2", "2" or "2 (was 4)", in a column whose header says what a bare number means. */
export function labelInCell(cell: string, header: string): string | undefined {
  const word = /phase|sprint|wp/i.exec(header)?.[0] ?? 'm';
  return labelledHeading(/^\d/.test(cell) ? `${word} ${cell}` : cell)?.label;
}

/** The labels that a text names. "Phase 1-3" names three. */
export function labelsIn(text: string): string[] {
  if (!mayMention.test(text)) return [];
  return [...text.matchAll(mentioned)].flatMap(({ 0: whole, 1: long, 2: short, 3: ordinal = '', index }) => {
    const rest = text.slice(index + whole.length, index + whole.length + 16);
    const last = Number(long?.toLowerCase() === 'phase' && whole.includes(' ') && rangeEnd.exec(rest)?.[1]);
    const ordinals = last > Number(ordinal) ? range(Number(ordinal), last + 1).map(String) : [ordinal];
    return ordinals.map((each) => spell(long ?? short ?? '', each));
  });
}

/** Phase 2 for Phase 2.10. Work is often split further than its plan is. */
export function parentLabel(label: string): string {
  return label.startsWith('Phase') ? label.replace(/\.\d+[A-Z]?$/, '') : label;
}
