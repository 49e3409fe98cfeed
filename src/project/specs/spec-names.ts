/** Something in a comment or a title that may be the name of a spec. */
export interface NameMention {
  name: string;
  /** As in `specs/cart/spec.md`, `docs/cart.md`, `Feature: cart, Property 1`, `Spec: cart`, `cart/AC-4`, `AC-4 (cart)`, and `cart-expiry` anywhere. */
  form: 'path' | 'file' | 'tag' | 'label' | 'before' | 'after' | 'slug';
  start: number;
  /** The whole path, where a file's is written. */
  file?: string;
  /** The path opens its line, or follows only a label such as `Spec:`. */
  isDeclared?: boolean;
}

// Letters and digits of the common scripts. Unicode properties would make these patterns several times slower.
const letter = String.raw`A-Za-z\d\u00c0-\u1fff\u3040-\ud7af`;
const word = `[${letter}][${letter}_-]{0,120}`;
const pathSign = String.raw`${letter}_./\\-`;
const pathBefore = new RegExp(`[${pathSign}]*$`);
const segment = '[^/\\\\\\n*<{`]{1,100}';

/** Each form has a cheap test that most text fails, and a pattern whose first group is the name. */
const forms: [form: NameMention['form'], hint: RegExp, pattern: string][] = [
  ['path', /\.md/, String.raw`(?:specs|requirements)[/\\]((?:${segment}[/\\]){0,3}?${segment}?)\.md\b`],
  ['path', /specs[/\\]/, String.raw`specs[/\\](${word}(?:[/\\]${word}){0,3})(?![${letter}_-]|\.md|[/\\]\S{0,200}\.md)`],
  [
    'file',
    /\/\S*\.(?:md|txt)\b|\.feature\b/,
    String.raw`(?<![${pathSign}])((?:[${pathSign}]{1,200}/${word}\.(?:md|txt)|[${pathSign}]{1,200}\.feature))\b`,
  ],
  ['tag', /, Property/, String.raw`\bFeature: (${word})(?=, Property)`],
  ['tag', /Feature: /, String.raw`\bFeature: ([a-z]{1,40}(?:-[a-z]{1,40}){1,8})(?=[ *]*\n|$)`],
  [
    'label',
    /pec|PEC|eature|ission|apability/,
    String.raw`\b(?:[Ss]pec|SPEC|[Ff]eature|[Mm]ission|[Cc]apability)(?: I[Dd])?[\s:=#*\x60'"(-]{1,8}(${word})`,
  ],
  [
    'label',
    /\.md| spec\b/,
    String.raw`(?<![${letter}_/\\-])(${word})(?:\.md\b|[/\\](?:spec|requirements)\.md| spec\b)`,
  ],
  [
    'before',
    /(?:[/:#]|: |\d )(?:[A-Z]{2,5}-?\d|Req)/,
    String.raw`(?<![${letter}_#.-]|\d[/,] ?)(${word})(?:[/:#]|: |(?<=\d{3}) )(?=[A-Z]{2,5}-?\d|Requirements? \d)`,
  ],
  ['after', /\d[a-z]? [([]/, String.raw`(?<=\d[a-z]?) [([](${word})[)\]]`],
  [
    'slug',
    /\S-\S|\d[A-Z\d]{7}/,
    String.raw`(?<![${letter}_-])([${letter}]{1,40}(?:-[${letter}]{1,40}){1,15}|\d[A-Z\d]{7,25})(?![${letter}])`,
  ],
];
const patterns = forms.map(([form, hint, pattern]) => ({ form, hint, pattern: new RegExp(pattern, 'g') }));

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
  const paths: [start: number, end: number][] = [];
  // A name may be wrapped at one of its hyphens.
  const unwrapped = text.replace(/-\n[\s#/*:]{0,20}(?<=\w-\n[\s#/*:]*)(\w[\w-]*)/g, (whole, rest: string) =>
    `-${rest}`.padEnd(whole.length),
  );
  for (const { form, hint, pattern } of patterns) {
    if (!hint.test(unwrapped)) continue;
    for (const { 0: whole, 1: written = '', index } of unwrapped.matchAll(pattern)) {
      const start = index + whole.lastIndexOf(written);
      if (byStart.has(start) || /^(?:AC|N?FR|REQ|SC|TC)-?\d|^[A-Z]-\d+$/.test(written)) continue;
      // A part of a path is no name of its own: another spec may have a folder of that name.
      const end = start + written.length;
      if (paths.some(([from, to]) => start < to && end > from)) continue;
      const mention: NameMention = {
        name: normaliseName(written.replace(/-(?:AC|N?FR|REQ|SC|TC)-?\d.*/, '')),
        form,
        start,
      };
      if (form === 'path' || form === 'file') {
        const folders = pathBefore.exec(unwrapped.slice(Math.max(0, index - 200), index))?.[0] ?? '';
        mention.file = normaliseName(folders + whole);
        const lead = unwrapped.slice(unwrapped.lastIndexOf('\n', index) + 1, index - folders.length);
        mention.isDeclared = lead.length < 60 && /^\W*(?:\w+(?: \w+){0,2}\W*)?$/.test(lead);
        if (form === 'path') paths.push([index - folders.length, index + whole.length]);
      }
      byStart.set(start, mention);
    }
  }
  return [...byStart.values()].sort((a, b) => a.start - b.start);
}
