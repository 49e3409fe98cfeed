import { splitSource } from '../code/source-text.js';
import { javascriptResolver, scriptExtensions } from './javascript-resolver.js';
import { throughLast, type ImportLanguage, type Scan, type Statement } from './language.js';

const loaders = String.raw`import|require(?:\.resolve)?|(?:jest|vi)\.(?:mock|doMock|unstable_mockModule|(?:require|import)(?:Actual|Mock))`;
const importSite = new RegExp(
  String.raw`\b(?:(?:from|import)\s{0,80}(?=['"])|(?:${loaders})(?:<[^()\n]{0,200}(?:\([^()\n]{0,200}\)[^()\n]{0,80})?>)?(\()\s{0,200})|\b(import\.meta\.glob(?:Eager)?|require\.context|new Worker|new URL)\b`,
  'g',
);
const literal = /(['"`])([^'"`\n]{1,400})\1\s{0,80}(\+?)/y;
const firstArgument = /(?:<[^()\n]{0,200}>)?\(\s{0,200}(\[[^]{0,2000}?['"`][\s,]{0,200}\]|(['"`])[^'"`\n]{1,400}\2)/y;
/** The blocks of a Vue or Svelte component may lie in other files. */
const blockSource = /^<(?:script|template|style)\b[^<>]{0,400}?\ssrc=(['"])([^'"\n]{1,400})\1/gm;
const runsCodeElsewhere =
  /^(node:)?(child_process|worker_threads|vm)$|^(execa|cross-spawn|tinyexec|shelljs|zx|proxyquire|rewire|esmock|cypress|puppeteer|playwright|selenium-webdriver|webdriverio|@playwright\/test|@fastify\/autoload)$/;

export const javascript: ImportLanguage = { extensions: scriptExtensions, scan, resolver: javascriptResolver };

function scan(whole: string): Scan {
  const { text, code } = splitSource('.ts', throughLast(importSite, whole));
  const statements = Array.from(whole.matchAll(blockSource), ([, , specifier = '']): Statement => ({
    specifier,
    names: [],
    kind: 'asset',
  }));
  let opaque = false;
  let previousEnd = 0;
  for (let site = importSite.exec(code); site; site = importSite.exec(code)) {
    const before = code.slice(previousEnd, site.index);
    previousEnd = importSite.lastIndex;
    // `module.require(…)` and `vi.mock(import(…))` are imports too, but `parser.import(…)` is some method.
    if (/(?<!module|\.)\.$/.test(before.slice(-7)) || code.startsWith('import(', previousEnd)) continue;
    if (site[2] !== undefined) {
      const found = filesNamedBy(site[2], text, previousEnd);
      statements.push(...found);
      opaque ||= found.length === 0 && site[2] !== 'new URL';
      continue;
    }
    literal.lastIndex = code[previousEnd] === '"' ? previousEnd : code.length;
    const [, , specifier, joined] = literal.exec(text) ?? [];
    if (specifier === undefined || joined || specifier.includes('${')) {
      opaque ||= site[1] !== undefined;
      // As bundlers do, take `./locales/${name}.json` for all that it could be.
      if (specifier && /^\.\.?\/.*\w\//.test(specifier.replace(/\$\{.*/, '')))
        statements.push({ specifier: `${specifier.replace(/\$\{[^}]*\}/g, '*')}*`, names: [], kind: 'pattern' });
    } else {
      statements.push({ specifier, names: namesAtEnd(before), ...(/mock/i.test(site[0]) && { kind: 'mock' }) });
      opaque ||= runsCodeElsewhere.test(specifier);
    }
  }
  return { statements, opaque };
}

/** What a call loads by its first argument, which follows `offset`. */
function filesNamedBy(callee: string, text: string, offset: number): Statement[] {
  firstArgument.lastIndex = offset;
  const written = firstArgument.exec(text)?.[1] ?? '';
  const values = Array.from(written.matchAll(/(['"`])([^'"`\n]+)\1/g), ([, , value = '']) => value);
  if (callee === 'new Worker') return [];
  if (callee === 'new URL')
    return values
      .filter((value) => value.startsWith('.'))
      .map((specifier) => ({ specifier, names: [], kind: 'asset' }));
  return values
    .filter((value) => !value.startsWith('!'))
    .map((value) => ({ specifier: callee === 'require.context' ? `${value}/**` : value, names: [], kind: 'pattern' }));
}

/** The `a` and `b` of `import { a, b as c } `, and of `const { a, b: c } = `. */
function namesAtEnd(code: string): string[] {
  if (!/\}\s*(=\s*(await\s*)?)?$/.test(code.slice(-20))) return [];
  const list = code.slice(code.lastIndexOf('{') + 1, code.lastIndexOf('}'));
  return list.split(',').flatMap((item) => /^\s*(?:type\s+)?([\w$]+)/.exec(item)?.[1] ?? []);
}
