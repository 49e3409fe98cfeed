/** Seconds since the epoch. `until` is the first moment after the closing day. */
export interface Window {
  from?: number;
  until?: number;
}

const secondsPerDay = 86_400;
const day = String.raw`(\d{4}[-/]\d{2}[-/]\d{2})`;
const starting = new RegExp(
  String.raw`\b(?:start(?:s|ed)?|open(?:s|ed)?|began|from)(?: date| on)?[\s:=]{1,3}${day}`,
  'i',
);
const closing = new RegExp(
  String.raw`\b(?:clos(?:e|es|ed)|end(?:s|ed)?|finished|completed|until)(?: date| on)?[\s:=]{1,3}${day}`,
  'i',
);
const span = new RegExp(String.raw`${day} ?(?:[-–—→]|->|\.\.|to|through) ?${day}`);

/** The dates in a milestone's heading, or in a line of fields below it. */
export function windowIn(text: string): Window {
  const [, first, last] = span.exec(text) ?? [];
  return windowOf(first ?? starting.exec(text)?.[1], last ?? closing.exec(text)?.[1]);
}

/** Prose also holds dates, such as "carried over from 2025-01-06", that bound nothing. */
export function isLineOfDates(text: string): boolean {
  return /^(?:start|open|began|clos|end|finished|completed|dates?\b|window|period|timeline|status|\d{4}[-/])/i.test(
    text,
  );
}

export function windowOf(start = '', close = ''): Window {
  const [from, closed] = [start, close].map(
    (text) => Date.parse(new RegExp(day).exec(text)?.[1]?.replaceAll('/', '-') ?? '') / 1000,
  );
  return { ...(from ? { from } : {}), ...(closed ? { until: closed + secondsPerDay } : {}) };
}

export function isWithin({ from = -Infinity, until = Infinity }: Window, time: number): boolean {
  return time >= from && time < until;
}
