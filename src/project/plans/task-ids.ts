import { compareNaturally, groupBy } from '../../core/collections.js';

/** A task's id in parts. T-004a and t004A are the same; T-004 and T-0040 are not. */
export interface TaskId {
  prefix: string;
  /** In a numbered list they may have dots, as in 1.2. */
  digits: string;
  suffix: string;
}

/** One id, or a range of them. */
export interface Mention {
  first: TaskId;
  last: TaskId;
}

const usualId = /^(T)-?(\d{1,15})([a-z]?)(?![a-z\d])|^(Task)[ -]?(\d{1,15}(?:\.\d{1,3}){0,3})([a-z]?)(?![a-z\d])/i;
const anyId = /^([A-Z][A-Z\d]{0,9})-(\d{1,15})([a-z]?)(?![A-Za-z\d])/;
const listNumber = /^(\d{1,3}(?:\.\d{1,3}){0,3})([a-z]?)(?=[.):*]*\s)/;
/** A plan also lists criteria, requirements, test cases and stories, and work on a named standard. */
const otherThanTasks = /^(?:AC|N?FR|BR|SC|REQ|TC|US|CHK|ADR|RFC|ISO|CVE|UTF|SHA|(?:US|M)\d+)$/;
const padded = /^0\d/;
const widestBareRange = 100;

/** The id with which a plan's cell, item or heading begins. Other prefixes than T count only where `anyPrefix` says. */
export function leadingTaskId(text: string, anyPrefix = false): { id: TaskId; written: string } | undefined {
  const match = usualId.exec(text) ?? (anyPrefix ? anyId.exec(text) : null);
  if (!match) return undefined;
  const [prefix = '', digits = '', suffix = ''] = match[4] ? match.slice(4) : match.slice(1);
  if (otherThanTasks.test(prefix)) return undefined;
  return { id: { prefix: prefix.toUpperCase(), digits, suffix: suffix.toLowerCase() }, written: match[0] };
}

/** The number with which a task of Kiro or OpenSpec begins. Commits cite it as "task 1.2". */
export function leadingNumber(text: string): { id: TaskId; written: string } | undefined {
  const [written, digits = '', suffix = ''] = listNumber.exec(text) ?? [];
  return written === undefined ? undefined : { id: { prefix: 'TASK', digits, suffix }, written };
}

/** Whether one is a subtask of the other, as 1.2 is of 1. */
function isSubtask(id: TaskId, parent: TaskId): boolean {
  return id.prefix === parent.prefix && id.digits.startsWith(`${parent.digits}.`);
}

/** Those that are no part of another of them. */
export function withoutSubtasks<Item extends { id: TaskId }>(items: readonly Item[]): Item[] {
  const numbered = byNumber(items);
  return items.filter(({ id }) => {
    const outerNumbers = Array.from(id.digits.matchAll(/\./g), ({ index }) => id.digits.slice(0, index));
    return !outerNumbers.some((digits) => numbered.get(digits)?.some((other) => isSubtask(id, other.id)));
  });
}

export function taskKey({ prefix, digits, suffix }: TaskId): string {
  return `${prefix}-${digits}${suffix}`;
}

/** Finds the ids, lists and ranges in a text, for the prefixes that the plans use. */
export function mentionReader(prefixes: Iterable<string>): (text: string, isBranch?: boolean) => Mention[] {
  const spellings = [...prefixes].map((prefix) =>
    prefix === 'TASK' ? 'tasks?[ -]?' : prefix === 'T' ? 't-?' : `${prefix}-`,
  );
  const anyPrefix = spellings.join('|') || '(?!)';
  const end = '(?![a-z\\d])';
  const number = String.raw`\d{1,15}(?:\.\d{1,3}){0,3}`;
  const start = new RegExp(`(?<![a-z\\d])(${anyPrefix})(${number})([a-z]?)${end}`, 'gi');
  const next = new RegExp(
    `(?:( ?(?:[-–—\ufffd]|\\.{2,3}|…) ?| (?:to|through|thru) )|[/,+&] ?|,? (?:&|and) )(?:(${anyPrefix})?(${number})([a-z]?)|([a-z]))${end}`,
    'iy',
  );

  return (text, isBranch = false) => {
    const mentions: Mention[] = [];
    start.lastIndex = 0;
    for (let found = start.exec(text); found; found = start.exec(text)) {
      let last = toId(found[1] ?? '', found[2] ?? '', found[3] ?? '');
      let first = last;
      const isMove = /\bfrom $/i.test(text.slice(Math.max(0, found.index - 6), found.index));
      next.lastIndex = start.lastIndex;
      for (let more = next.exec(text); more; more = next.exec(text)) {
        const id = continuation(last, more, isBranch);
        if (!id) break;
        // In a branch's name a hyphen only separates, and "from T-001 to T-005" is no range either.
        const isRange = more[1] !== undefined && !isBranch && !(isMove && /to/i.test(more[1])) && compare(id, last) > 0;
        if (!isRange) mentions.push({ first, last });
        first = isRange ? first : id;
        last = id;
        start.lastIndex = next.lastIndex;
      }
      mentions.push({ first, last });
    }
    return mentions;
  };
}

/** The id that follows another in a list or range, where it may leave out its prefix, or all but its letter. */
function continuation(
  previous: TaskId,
  [, , prefix, digits, suffix = '', letter]: RegExpExecArray,
  isBranch: boolean,
): TaskId | undefined {
  if (digits === undefined) {
    const id = { ...previous, suffix: letter?.toLowerCase() ?? '' };
    return !isBranch && previous.suffix !== '' && id.suffix > previous.suffix ? id : undefined;
  }
  const id = toId(prefix ?? previous.prefix, digits, suffix);
  if (prefix !== undefined) return id.prefix === previous.prefix ? id : undefined;
  if (previous.digits.includes('.'))
    return !isBranch && digits.includes('.') && compare(id, previous) > 0 ? id : undefined;
  const step = Number(digits) - Number(previous.digits);
  return !isBranch && sameWidth(id, previous) && step > 0 && step <= widestBareRange ? id : undefined;
}

/** The plan's tasks that a mention names. An id with no task of its own stands for its parent, or for its parts. */
export function namedIds<Item extends { id: TaskId }>({ first, last }: Mention, items: readonly Item[]): Item[] {
  const family = (): Item[] => items.filter(({ id }) => id.prefix === first.prefix && sameWidth(id, first));
  if (first !== last) {
    const top = { ...last, suffix: last.suffix || 'z' };
    const within = family().filter(({ id }) => compare(id, first) >= 0 && compare(id, top) <= 0);
    if (within.length > 0) return within;
  }
  const sameNumber = (byNumber(items).get(first.digits) ?? []).filter(({ id }) => id.prefix === first.prefix);
  if (sameNumber.length === 0 && first.prefix === 'TASK') {
    const parts = family().filter(({ id }) => isSubtask(id, first));
    return parts.length > 0
      ? parts
      : family()
          .filter(({ id }) => isSubtask(first, id))
          .slice(-1);
  }
  const exact = sameNumber.filter(({ id }) => id.suffix === first.suffix);
  return exact.length > 0 ? exact : sameNumber.filter(({ id }) => id.suffix === '' || first.suffix === '');
}

const indexes = new WeakMap<object, unknown>();

/** A plan's tasks are looked up once for each mention in the history. */
function byNumber<Item extends { id: TaskId }>(items: readonly Item[]): Map<string, Item[]> {
  if (!indexes.has(items))
    indexes.set(
      items,
      groupBy(items, ({ id }) => id.digits),
    );
  return indexes.get(items) as Map<string, Item[]>;
}

function toId(spelling: string, digits: string, suffix: string): TaskId {
  const prefix = spelling
    .toUpperCase()
    .replace(/[ -]$/, '')
    .replace(/^TASKS$/, 'TASK');
  return { prefix, digits: prefix === 'TASK' ? digits : digits.replace(/\..*/, ''), suffix: suffix.toLowerCase() };
}

/** Zero-padded numbers have one width; others grow, as from 9 to 10. */
function sameWidth(a: TaskId, b: TaskId): boolean {
  return a.digits.length === b.digits.length || !(padded.test(a.digits) || padded.test(b.digits));
}

function compare(a: TaskId, b: TaskId): number {
  const hasDots = a.digits.includes('.') || b.digits.includes('.');
  return (
    (hasDots ? compareNaturally(a.digits, b.digits) : Number(a.digits) - Number(b.digits)) ||
    a.suffix.localeCompare(b.suffix, 'en')
  );
}
