import { closest, distance } from 'fastest-levenshtein';

/** "1 commit", "1,200 commits". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? singular : plural}`;
}

/** "a, b and c", or "a, b and 4 more" past `most` names. */
export function enumerate(names: readonly string[], most = Infinity): string {
  const shown = names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.slice(-1).join('')}`;
}

/** " and 3 more", or nothing where there are no more. */
export function andMore(amount: number): string {
  return amount > 0 ? ` and ${amount} more` : '';
}

/** In backticks, for text that may hold some of its own. */
export function asCode(text: string): string {
  return `\`${text.replaceAll('`', "'")}\``;
}

/** Like {@link enumerate}, with each name in backticks. */
export function enumerateAsCode(names: readonly string[], most = Infinity): string {
  const spans = names.map((name) => `\`${name}\``);
  return enumerate(spans, most);
}

export function firstLineOf(text: string): string {
  return text.split('\n', 1).join('');
}

/** One that is never closed runs to the end, as it does on GitHub. */
export function withoutHtmlComments(markdown: string): string {
  return markdown.replace(/<!--[^]*?(?:-->|$)/g, '');
}

export function shortSha(sha: string): string {
  return sha.slice(0, 7);
}

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** The UTC day of a time in seconds since the epoch, as YYYY-MM-DD. */
export function isoDay(seconds: number): string {
  return new Date(seconds * 1000).toISOString().slice(0, 10);
}

/** "850 ms", "12.3 s", "4 min 5 s", "2 h 10 min". */
export function duration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const minutes = Math.round(seconds / 60);
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** The known name that `typed` is probably a misspelling of. */
export function likelyMeant(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const letters = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');
  const spellings = known.map(letters);
  const nearest = closest(letters(typed), spellings);
  const isNear = distance(letters(typed), nearest) <= Math.max(2, nearest.length / 3);
  return isNear ? known[spellings.indexOf(nearest)] : undefined;
}

/** "42%", "0.7%", or a dash for what was not measured. */
export function percent(share: number | null | undefined): string {
  if (share === null || share === undefined) return '–';
  if (share > 0 && share < 0.001) return '<0.1%';
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}
