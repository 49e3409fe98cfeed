import { languages } from './languages/index.js';
import type { TestDeclaration } from './model.js';
import type { SourceText } from './source-text.js';

/** Stands for the whole file, where the others are indexes of suites. */
export const wholeFile = -1;

const sharedTests =
  /(?<![\w.]|(?:function|def|func|fun|class|fn|void) )(?:it_\w*like|include_examples|scenarios|[\w.]*(?:[Tt]est|Suite|Contract|Examples|Behavio|Conformance|Scenario)[\w.]*)(?<!\btest\.\w+)(?:\(| ")/;
const inheritance = /\bclass \w+(?:\(| extends | ?: ?| < )(?![\w.:\\]*(?:TestCase|::Test|object)\b)\w/;
const check = /\b(?:assert\w*|expect)[ .(]|\bprocess\.exit|\bsys\.exit\(/;

/**
 * The suites that declare no test and still run some, by inheriting them or calling shared ones. The file is among them
 * if it does so, or is a script: in a language with a grammar one that checks something, and otherwise any code at all.
 */
export function scopesWithUndeclaredTests(
  path: string,
  { code }: SourceText,
  tests: readonly TestDeclaration[],
): number[] {
  if (tests.length === 0) {
    const isScript = languages.some(({ files }) => files.test(path))
      ? !/^(?:export|module\.exports)\b/m.test(code) && (check.test(code) || sharedTests.test(code))
      : /^\s*(?!import\b|@testable\b|using\b)\w/m.test(code);
    return isScript ? [wholeFile] : [];
  }
  const parents = new Set(tests.map(({ parent }) => parent));
  return tests.flatMap(({ kind, start, offset, end }, index) => {
    if (kind === 'test' || parents.has(index)) return [];
    const bodyStart = code.indexOf('"', offset) === offset ? offset : code.indexOf('\n', offset);
    const runs = inheritance.test(code.slice(start, offset + 200)) || sharedTests.test(code.slice(bodyStart, end));
    return runs ? index : [];
  });
}
