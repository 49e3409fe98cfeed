import { splitSource } from '../code/source-text.js';
import { javascriptResolver, scriptExtensions } from './javascript-resolver.js';
import { throughLast, type Language, type Scan, type Statement } from './language.js';

const loaders = String.raw`import|require(?:\.resolve)?|(?:jest|vi)\.(?:mock|doMock|unstable_mockModule|(?:require|import)(?:Actual|Mock))`;
const importSite = new RegExp(
  String.raw`\b(?:(?:from|import)\s{0,80}(?=['"])|(?:${loaders})(?:<[^()\n]{0,200}(?:\([^()\n]{0,200}\)[^()\n]{0,80})?>)?(\()\s{0,200})|\b(import\.meta\.glob|require\.context|new Worker)\b`,
  'g',
);
const literal = /(['"`])([^'"`\n]{1,400})\1\s{0,80}(\+?)/y;
const runsCodeElsewhere =
  /^(node:)?(child_process|worker_threads|vm)$|^(execa|cross-spawn|tinyexec|shelljs|zx|proxyquire|rewire|esmock|cypress|puppeteer|playwright|selenium-webdriver|webdriverio|@playwright\/test|@fastify\/autoload)$/;

export const javascript: Language = { extensions: scriptExtensions, scan, resolver: javascriptResolver };

function scan(whole: string): Scan {
  const { text, code } = splitSource('.ts', throughLast(importSite, whole));
  const statements: Statement[] = [];
  let opaque = false;
  let previousEnd = 0;
  for (let site = importSite.exec(code); site; site = importSite.exec(code)) {
    const before = code.slice(previousEnd, site.index);
    previousEnd = importSite.lastIndex;
    // `module.require(…)` and `vi.mock(import(…))` are imports too, but `parser.import(…)` is some method.
    if (/(?<!module|\.)\.$/.test(before.slice(-7)) || code.startsWith('import(', previousEnd)) continue;
    literal.lastIndex = code[previousEnd] === '"' ? previousEnd : code.length;
    const [, , specifier, joined] = literal.exec(text) ?? [];
    if (specifier === undefined || joined || specifier.includes('${')) {
      opaque ||= site[1] !== undefined || site[2] !== undefined;
    } else {
      statements.push({ specifier, names: namesAtEnd(before) });
      opaque ||= runsCodeElsewhere.test(specifier);
    }
  }
  return { statements, opaque };
}

/** The `a` and `b` of `import { a, b as c } `, and of `const { a, b: c } = `. */
function namesAtEnd(code: string): string[] {
  if (!/\}\s*(=\s*(await\s*)?)?$/.test(code.slice(-20))) return [];
  const list = code.slice(code.lastIndexOf('{') + 1, code.lastIndexOf('}'));
  return list.split(',').flatMap((item) => /^\s*(?:type\s+)?([\w$]+)/.exec(item)?.[1] ?? []);
}
