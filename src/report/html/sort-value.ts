import { sum } from 'es-toolkit';
import { plainText, type Column, type Phrase, type Tone } from '../document.js';
import { toneOf } from './phrase.js';

const gravestFirst: Tone[] = ['bad', 'caution', 'muted', 'good'];
const seconds: Record<string, number> = { ms: 0.001, s: 1, min: 60, h: 3600 };
const timePart = /(\d+(?:\.\d+)?) (ms|s|min|h)(?: |$)/gy;

/** What a cell is sorted by where its text would mislead: "850 ms" is less than "2 s", and an error is not a word. */
export function sortValue(cell: Phrase, { numeric }: Column): number | undefined {
  const tone = toneOf(cell);
  if (!numeric) return tone && gravestFirst.indexOf(tone);
  const text = plainText(cell)
    .replace(/(?<=\d),(?=\d{3})/g, '')
    .replace('−', '-');
  const times = Array.from(text.matchAll(timePart), ([, amount, unit = '']) => Number(amount) * (seconds[unit] ?? 1));
  if (times.length > 0) return sum(times);
  const [, below, amount] = /(<)?(-?\d+(?:\.\d+)?)/.exec(text) ?? [];
  if (amount === undefined) return undefined;
  return below ? Number(amount) / 2 : Number(amount);
}
