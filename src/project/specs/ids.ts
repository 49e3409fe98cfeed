export const defaultPrefixes = ['AC', 'FR', 'NFR', 'REQ', 'SC'];
export const testCasePrefix = 'TC';
/** The family of Kiro's ids, which are positions such as 2.4. */
export const positionPrefix = '';

export interface IdMention {
  /** As written, or spelt out like its neighbour where a list or range leaves it out. */
  id: string;
  /** Equal for every spelling of one id: AC-001, AC1 and ac_01 are all AC-1. */
  key: string;
  /** The key with the scope that is written before the prefix: AC-M3-4 for M3-AC-004, whose key is AC-4. */
  scopedKey?: string;
  prefix: string;
  start: number;
  end: number;
  /** Its place in a range, if it is in one. */
  range?: 'end' | 'inside';
  /** It may be no id at all, as `req-42` may not, so it counts only where a spec defines exactly that. */
  doubtful?: true;
}

export interface IdGrammar {
  prefixes: readonly string[];
  /** A quick test that is false only where `find` and `findInName` would both find nothing. */
  mayOccurIn(text: string): boolean;
  /** The lines for which `mayOccurIn` is true. */
  linesThatMayCite(text: string): string[];
  /** Every id in prose, in order, with lists and ranges spelt out. */
  find(text: string): IdMention[];
  /** The ids in an identifier, such as `TestCart_AC004_AC005` or `test_ac_001_expires`. */
  findInName(name: string): IdMention[];
  /** The id that the text opens with, unless that only begins a list or range. */
  leading(text: string): IdMention | undefined;
  /** Splits the arguments of a directive, such as `AC-1, AC-2 checked by hand`, into its ids and its reason. */
  directive(text: string): { mentions: IdMention[]; reason: string };
}

const longestRange = 200;
const scope = String.raw`(?<scope>[A-Z][A-Z\d]{0,11}(?:-\d+)?)[-.]`;
const middle = String.raw`(?<middle>(?:[A-Za-z][A-Za-z\d]{0,15}[-_]){0,6}[A-Z]{0,6})`;
const digits = String.raw`(?<digits>\d+(?:\.\d+|(?:-\d{2,}){1,3}(?=[\s:,.)\]*|'\x22\x60]|$)){0,6})(?<suffix>[a-zA-Z])?(?![A-Za-z\d])`;
const positions = String.raw`(?:Requirements?|Reqs?\.?|requirements?)[*_]{0,2}:?[*_]{0,2} {0,2}(?<position>\d{1,3}\.\d{1,3})(?!\.?\d)`;

const rangeJoint = / ?(?:\.{2,3}|…|–|\ufffd|~) ?| (?:through|thru|to|-) |[-—\ufffd](?=[A-Z]|\d+\.\d)/y;
const listJoint = / ?[/+&] ?|,? and |, ?/y;
const bareNumber = /(\d+(?:\.\d+)?)([a-z])?(?![A-Za-z\d%]|\.\d)/y;
const endOfList = / ?(?:[,/+&:;)\]*_'"`(—–\ufffd]|\.(?!\d)|and \d|- |$)/my;

export function idGrammar(prefixes: readonly string[] = defaultPrefixes): IdGrammar {
  const upper = prefixes.map((prefix) => prefix.toUpperCase()).sort((a, b) => b.length - a.length);
  const spelt = (spell: (prefix: string) => string): string => upper.map(spell).join('|');
  const capitals = spelt((prefix) => prefix);
  const lower = spelt((prefix) => prefix.toLowerCase());
  const titled = spelt((prefix) => prefix.charAt(0) + prefix.slice(1).toLowerCase());

  // SC2086 is a rule of ShellCheck.
  const id = String.raw`(?:(?!(?:${capitals})(?![A-Z]))${scope})?(?<prefix>${capitals}|${lower})(?:[-_‑]${middle}|(?<=AC) #?|(?=\d)(?!(?<=SC)\d{4}))${digits}`;
  const anywhere = new RegExp(String.raw`(?<![A-Za-z\d])(?:${id}|${positions})`, 'g');
  const here = new RegExp(id, 'y');
  const inName = new RegExp(
    String.raw`(?<prefix>(?<![A-Z])(?:${capitals}|${titled})|(?<![A-Za-z])(?:${lower}))` +
      String.raw`(?:_?|_(?<middle>[A-Za-z]{1,12}_?|[Uu][Ss]\d{1,2}_))(?<digits>\d+(?:_\d{1,2}(?=_|$))?)(?<suffix>[a-z](?![a-z]))?(?!\d)`,
    'g',
  );
  const hint = new RegExp(
    String.raw`(?:${capitals})[-_‑ \d]|(?<![a-zA-Z])(?:${lower})(?:[-_]\w{0,13}?)?\d|(?:${titled})_?\d|[Rr]eq[a-z.]{0,9}[*_: ]{0,7}\d+\.\d`,
  );
  const hintToLineEnd = new RegExp(`(?:${hint.source}).*`, 'g');

  const idAt = (text: string, index: number): IdMention | undefined => {
    const match = matchAt(here, text, index);
    return match && mentionOf(match);
  };
  return {
    prefixes: upper,
    mayOccurIn: (text) => hint.test(text),
    linesThatMayCite: (text) =>
      [...text.matchAll(hintToLineEnd)].map(
        ({ index, 0: rest }) => text.slice(text.lastIndexOf('\n', index) + 1, index) + rest,
      ),
    find(text) {
      const found: IdMention[] = [];
      for (let match = matchAt(anywhere, text, 0); match; match = matchAt(anywhere, text, found.at(-1)?.end ?? 0)) {
        for (const mention of withFollowers(mentionOf(match), text, idAt)) found.push(mention);
      }
      return found;
    },
    findInName: (name) => [...name.matchAll(inName)].map(mentionInName),
    leading(text) {
      const first = idAt(text, 0);
      if (!first || /^[a-z]/.test(first.id)) return undefined;
      if (withFollowers(first, text, idAt).length > 1) return undefined;
      return first.scopedKey ? { ...first, id: text.slice(0, first.end), key: first.scopedKey } : first;
    },
    directive(text) {
      const mentions: IdMention[] = [];
      let end = 0;
      for (let next = idAt(text, 0) ?? positionAt(text); next;) {
        for (const mention of withFollowers(next, text, idAt)) mentions.push(mention);
        end = mentions.at(-1)?.end ?? end;
        const joint = matchAt(listJoint, text, end)?.[0];
        next = joint === undefined ? undefined : idAt(text, end + joint.length);
      }
      return {
        mentions,
        reason: text
          .slice(end)
          .replace(/^[\s:,—–\ufffd-]+/, '')
          .trim(),
      };
    },
  };
}

/** The id that a clause belongs to: FR-10 for FR-10a, and AC-1 for AC-1.3. */
export function parentKey(key: string): string | undefined {
  return /^([A-Z].*\d)(?:[a-z]|\.\d+)$/.exec(key)?.[1];
}

/** Splits off what may be a short name for the spec: CE from AC-CE-4, and 12 from AC-12-4. */
export function splitAlias(key: string): { alias: string; key: string } | undefined {
  const [, prefix, alias, number] = /^([A-Z]+)-(.+)-(\d[^-]*)$/.exec(key) ?? [];
  return alias === undefined ? undefined : { alias, key: `${prefix ?? ''}-${number ?? ''}` };
}

/** Whether the id names a subject, as FR-CART-4 does, and so is meant to be unique in the project. */
export function isQualified(key: string): boolean {
  return /^(?!US\d)[A-Z]{2}/.test(splitAlias(key)?.alias ?? '');
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | undefined {
  pattern.lastIndex = index;
  return pattern.exec(text) ?? undefined;
}

function positionAt(text: string): IdMention | undefined {
  const id = /^\d{1,3}\.\d{1,3}(?!\d)/.exec(text)?.[0];
  return id === undefined ? undefined : { id, key: id, prefix: positionPrefix, start: 0, end: id.length };
}

function keyOf(prefix: string, middleParts: string, number: string, suffix = ''): string {
  const parts = `${prefix}-${middleParts}`.toUpperCase().split(/[-_]/).filter(Boolean);
  return [...parts, number].join('-').replace(/(?<!\d)0+(?=\d)/g, '') + suffix.toLowerCase();
}

function mentionOf(match: RegExpExecArray): IdMention {
  const { scope = '', prefix = '', middle = '', digits = '', suffix, position } = match.groups ?? {};
  const end = match.index + match[0].length;
  if (position) return { id: position, key: position, prefix: positionPrefix, start: end - position.length, end };

  // Every story numbers its scenarios from 1, so US2-AC1 never means AC-1 alone.
  const isStory = /^US\d+$/.test(scope) && middle === '';
  const skipped = scope === '' || isStory ? 0 : scope.length + 1;
  const mention: IdMention = {
    id: match[0].slice(skipped),
    key: keyOf(prefix, isStory ? scope : middle, digits, suffix),
    prefix: prefix.toUpperCase(),
    start: match.index + skipped,
    end,
  };
  if (skipped > 0) mention.scopedKey = keyOf(prefix, `${scope}-${middle}`, digits, suffix);
  if (/[a-z]/.test(prefix + middle) || / |^[A-Z]+\d{4}/.test(mention.id)) mention.doubtful = true;
  return mention;
}

function mentionInName(match: RegExpExecArray): IdMention {
  const { prefix = '', middle = '', digits = '', suffix = '' } = match.groups ?? {};
  // After a padded number, further digits belong to the sentence, as in test_ac_001_2_items.
  const number = digits.startsWith('0') ? digits.replace(/_.*/, '') : digits.replace('_', '.');
  const mention: IdMention = {
    id: [prefix, middle.replace('_', ''), number].filter(Boolean).join('-').toUpperCase() + suffix,
    key: keyOf(prefix, middle, number, suffix),
    prefix: prefix.toUpperCase(),
    start: match.index,
    end: match.index + match[0].length,
  };
  const isPlain = !/[a-z]/.test(middle) && (!/[a-z]/.test(prefix) || number.startsWith('0'));
  return isPlain ? mention : { ...mention, doubtful: true };
}

/** The id, and those that continue it as a short list or a range. */
function withFollowers(
  first: IdMention,
  text: string,
  idAt: (text: string, index: number) => IdMention | undefined,
): IdMention[] {
  const found = [first];
  for (let last = first; ;) {
    const toEnd = matchAt(rangeJoint, text, last.end)?.[0];
    const joint = toEnd ?? matchAt(listJoint, text, last.end)?.[0];
    if (joint === undefined) return found;
    const start = last.end + joint.length;
    const next = (toEnd === undefined ? undefined : idAt(text, start)) ?? shortFormAt(text, start, last, joint);
    if (!next) return found;
    if (toEnd !== undefined) {
      const [from, to] = [lastNumber(last.key), lastNumber(next.key)];
      if (from.stem !== to.stem || to.value <= from.value || to.value - from.value > longestRange) return found;
      if (!Number.isSafeInteger(to.value)) return found;
      for (let value = from.value + 1; value < to.value; value++) {
        const { stem, width } = lastNumber(last.id);
        const id = stem + String(value).padStart(width, '0');
        found.push({ ...last, id, key: `${from.stem}${value}`, scopedKey: undefined, range: 'inside' });
      }
      last.range = next.range = 'end';
    }
    found.push(next);
    last = next;
  }
}

/** The 002 of FR-001/002. A number that reads as part of the sentence is left alone. */
function shortFormAt(text: string, start: number, last: IdMention, joint: string): IdMention | undefined {
  const [written, number = '', suffix = ''] = matchAt(bareNumber, text, start) ?? [];
  if (written === undefined) return undefined;
  const end = start + written.length;
  const [, stem = '', previous = ''] = /^(.*?)(\d+(?:\.\d+)?)[a-z]?$/.exec(last.id) ?? [];
  if (number.includes('.') !== previous.includes('.')) return undefined;
  if (previous.startsWith('0') && number.length !== previous.length) return undefined;
  const standsOut = number.startsWith('0') || last.prefix === positionPrefix || /^(\/|\.+|…|–|\ufffd)$/.test(joint);
  if (!standsOut && !matchAt(endOfList, text, end)) return undefined;
  const key = last.key.replace(/\d+(?:\.\d+)?[a-z]?$/, number.replace(/^0+(?=\d)/, '') + suffix);
  return { id: stem + written, key, prefix: last.prefix, start, end, ...(last.doubtful && { doubtful: true }) };
}

function lastNumber(id: string): { stem: string; value: number; width: number } {
  const [, stem = '', number = ''] = /^(.*?)(\d+)[a-z]?$/.exec(id) ?? [];
  return { stem, value: Number(number), width: number.length };
}
