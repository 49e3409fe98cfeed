import { groupBy } from '../../core/collections.js';

/**
 * The source of a pattern for any of the listed phrases. A list is separated by ", ". Each phrase is a pattern that
 * starts with a plain letter, and in which a space stands for any short gap, such as a wrapped line.
 */
export function anyOf(...lists: string[]): string {
  const phrases = lists.flatMap((list) => list.split(', '));
  // The engine tries alternatives one by one; grouping them by first letter halves the time spent on long texts.
  const groups = [...groupBy(phrases, (phrase) => phrase.charAt(0))].map(
    ([letter, group]) => `${letter}(?:${group.map((phrase) => phrase.slice(1)).join('|')})`,
  );
  return `(?:${groups.join('|').replaceAll(' ', String.raw`\s{1,8}`)})`;
}

/** Finds any of the phrases as whole words, in any letter case. */
export function words(lists: string[], flags = ''): RegExp {
  return new RegExp(String.raw`\b${anyOf(...lists)}\b`, `i${flags}`);
}

/** Finds any of the phrases at the start of a text. */
export function opening(lists: string[]): RegExp {
  return new RegExp(String.raw`^${anyOf(...lists)}\b`, 'i');
}
