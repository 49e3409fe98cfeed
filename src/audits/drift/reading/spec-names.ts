/** Something in a comment or a title that may be the name of a spec. */
export interface NameMention {
  name: string;
  /** As in `specs/cart/spec.md`, `Spec: cart`, `cart/AC-4`, `AC-4 (cart)`, and `cart-expiry` anywhere. */
  form: 'path' | 'label' | 'before' | 'after' | 'slug';
  start: number;
}

const word = String.raw`[\p{L}\d][\p{L}\d_-]{0,120}`;
const forms: [NameMention['form'], RegExp][] = [
  ['path', /(?:specs|requirements)[/\\]((?:[^/\\\n*<{`]{1,100}[/\\]){0,3}?[^/\\\n*<{`]{1,100}?)\.md\b/dgu],
  ['path', new RegExp(String.raw`specs[/\\](${word})(?![\p{L}\d_-]|\.md|[/\\]\S{0,200}\.md)`, 'dgu')],
  [
    'label',
    new RegExp(
      String.raw`\b(?:[Ss]pec|SPEC|[Ff]eature|[Mm]ission|[Cc]apability)(?: I[Dd])?[\s:=#*\x60'"(-]{1,8}(${word})`,
      'dgu',
    ),
  ],
  [
    'label',
    new RegExp(String.raw`(?<![\p{L}\d_/\\-])(${word})(?:\.md\b|[/\\](?:spec|requirements)\.md| spec\b)`, 'dgu'),
  ],
  [
    'before',
    new RegExp(
      String.raw`(?<![\p{L}\d_#.-])(${word})(?:[/:#]|: |(?<=\d{3}) )(?=[A-Z]{2,5}-?\d|Requirements? \d)`,
      'dgu',
    ),
  ],
  ['after', new RegExp(String.raw`\d[a-z]? [([](${word})[)\]]`, 'dgu')],
  ['slug', /(?<![\p{L}\d_-])([\p{L}\d]{1,40}(?:-[\p{L}\d]{1,40}){1,15}|\d[A-Z\d]{7,25})(?![\p{L}\d])/dgu],
];

export function normaliseName(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_]+/g, '-')
    .replaceAll('\\', '/');
}

/** Knows nothing of which specs exist, so that its result can be cached with the test file. */
export function findNameMentions(text: string): NameMention[] {
  const byStart = new Map<number, NameMention>();
  const mayHavePath = /spec|requirements|\.md|[Ff]eature|[Mm]ission|[Cc]apability|Spec|SPEC/.test(text);
  // A name may be wrapped at one of its hyphens.
  const unwrapped = text.replace(/(?<=\w)-\n[\s#/*:]{0,20}(?=\w)([\w-]+)/g, (whole, rest: string) =>
    `-${rest}`.padEnd(whole.length),
  );
  for (const [form, pattern] of forms) {
    if (!mayHavePath && (form === 'path' || form === 'label')) continue;
    for (const match of unwrapped.matchAll(pattern)) {
      const start = match.indices?.[1]?.[0] ?? 0;
      const written = match[1] ?? '';
      const name = normaliseName(written.replace(/(?<=.)-(?:AC|N?FR|REQ|SC|TC)-?\d.*/, ''));
      if (!byStart.has(start) && !/^(?:AC|N?FR|REQ|SC|TC)-?\d/.test(written)) byStart.set(start, { name, form, start });
    }
  }
  return [...byStart.values()].sort((a, b) => a.start - b.start);
}
