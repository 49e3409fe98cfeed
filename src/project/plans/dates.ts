import { secondsPerDay } from '../../core/time.js';

/** Seconds since the epoch. Days are in UTC, and `until` is the first moment after the closing day. */
export interface Window {
  from?: number;
  until?: number;
}

const months = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const month = String.raw`(?:${months.join('|')})[a-z]{0,6}\.?`;
const dayOfMonth = String.raw`\d{1,2}(?:st|nd|rd|th)?`;
const day = String.raw`\b(\d{4}[-/]\d{2}[-/]\d{2}|(?:${dayOfMonth} ${month}|${month} ${dayOfMonth}),? \d{4})`;
const anyDay = new RegExp(day, 'i');
const dayAfter = (words: string): RegExp => new RegExp(String.raw`\b(?:${words})(?: date| on)?[\s:=]{1,3}${day}`, 'i');
const starting = dayAfter('start(?:s|ed)?|open(?:s|ed)?|began|(?<!(?:over|moved|deferred|dates) )from');
const closing = dayAfter('clos(?:e|es|ed)|end(?:s|ed)?|finished|completed|until');
const startingInProse = dayAfter('start(?:s|ed)?|began');
const closingInProse = dayAfter('clos(?:e|es|ed)');
const span = new RegExp(String.raw`${day} ?(?:[-–—\ufffd→]|->|\.\.|to|through|until) ?${day}`, 'i');

/** The dates in a milestone's heading, or in a line of fields below it. */
export function windowIn(text: string): Window {
  const [, first, last] = span.exec(text) ?? [];
  return windowOf(first ?? starting.exec(text)?.[1], last ?? closing.exec(text)?.[1]);
}

/** Prose also holds dates that bound nothing, such as "a bug from 2025-01-06", so only the plainest words count. */
export function windowInProse(text: string): Window {
  const [, first, last] = span.exec(text) ?? [];
  return windowOf(first ?? startingInProse.exec(text)?.[1], last ?? closingInProse.exec(text)?.[1]);
}

export function isLineOfFields(text: string): boolean {
  return /^(?:(?:start|open|clos|end)(?:e|s|es|ed)?|began|finished|completed|dates?|window|period|timeline|status)\b/i.test(
    text,
  );
}

export function windowOf(start = '', close = ''): Window {
  const [from, closed] = [start, close].map(startOfDayIn);
  return { ...(from ? { from } : {}), ...(closed ? { until: closed + secondsPerDay } : {}) };
}

/** NaN where the text has no day. */
function startOfDayIn(text: string): number {
  const written = anyDay.exec(text)?.[1]?.toLowerCase() ?? '';
  const monthIndex = months.findIndex((name) => written.includes(name));
  if (monthIndex === -1) return Date.parse(written.replaceAll('/', '-')) / 1000;
  const [date, year = NaN] = (written.match(/\d+/g) ?? []).map(Number);
  return Date.UTC(year, monthIndex, date) / 1000;
}

export function isDated({ from, until }: Window): boolean {
  return (from ?? until) !== undefined;
}

export function isWithin({ from = -Infinity, until = Infinity }: Window, time: number): boolean {
  return time >= from && time < until;
}
