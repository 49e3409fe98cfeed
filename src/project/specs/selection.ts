/* Which files are read as specs, and which as tests. */
import { posix } from 'node:path';
import { forwardSlashes } from '../../sources/files/paths.js';
import { splitSource } from '../code/source-text.js';
import { isInFixtures, isMarkdown, isTestFile, isVendored } from '../roles.js';
import { globMatcher } from '../../sources/files/globs.js';
import { isArchived, isUsualFeatureFile, usualSpecMatcher, usualSpecPatterns } from './find-specs.js';
import { isFeatureFile } from './gherkin.js';
import type { SpecDocument } from './spec-document.js';

export interface SpecSearch {
  isSpec: (path: string) => boolean;
  /** Whether a document that was found is taken. */
  accepts: (document: SpecDocument) => boolean;
}

/** To be tried in order, until one finds a criterion. */
export function specSearches(given: readonly string[] | undefined): SpecSearch[] {
  if (given) {
    const matches = globMatcher(withFolders(given));
    const isDocument = (path: string): boolean => (isMarkdown(path) || path.endsWith('.txt')) && matches(path);
    const isFeature = (path: string): boolean => isFeatureFile(path) && matches(path);
    // In a folder that also has documents, feature files are their tests, unless a pattern asks for them.
    const searches = given.some((pattern) => /^[^!].*(?:\.feature$|\.\{.*feature)/.test(pattern))
      ? [(path: string) => isDocument(path) || isFeature(path)]
      : [isDocument, isFeature];
    return searches.map((isSpec) => ({ isSpec, accepts: () => true }));
  }
  const isPossible = usualSpecMatcher(usualSpecPatterns.possible);
  return [
    { isSpec: usualSpecMatcher(usualSpecPatterns.likely), accepts: () => true },
    { isSpec: (path) => isPossible(path) && !isArchived(path), accepts: hasOwnNumbering },
    { isSpec: isUsualFeatureFile, accepts: () => true },
  ];
}

/** A page of documentation may open one line with an id from elsewhere. */
function hasOwnNumbering({ criteria }: SpecDocument): boolean {
  return criteria.length !== 1 || !/(?:[2-9]|\d\d)[a-z]?$/.test(criteria[0]?.key ?? '');
}

/** A bare name such as `*.test.ts` matches at any depth. */
export function testMatcher(given: readonly string[] | undefined): (path: string) => boolean {
  if (!given) return mayHoldTests;
  const matches = globMatcher(withFolders(given).map((pattern) => pattern.replace(/^(!?)(?=[^/!][^/]*$)/, '$1**/')));
  return (path) => matches(path) && !isVendored(path) && !/\.(?:md|json|snap|png|jpe?g|gif|zip|pdf)$/i.test(path);
}

function mayHoldTests(path: string): boolean {
  return (isTestFile(path) || (path.endsWith('.rs') && !isVendored(path))) && !isInFixtures(path);
}

/** The part of a file that is tests, on its own lines. */
export function testCodeOf(path: string, text: string): string {
  if (isMisnamed(path, text)) return '';
  if (!path.endsWith('.rs') || isTestFile(path)) return text;
  return text.includes('#[cfg(test)]') ? rustTestModules(path, text) : '';
}

/** Rust keeps unit tests in modules of the file that they test, and more code may follow those. */
function rustTestModules(path: string, text: string): string {
  const { code } = splitSource(path, text);
  let [kept, position] = ['', 0];
  for (const { 0: opening, index } of code.matchAll(
    /#\[cfg\(test\)\]\s*(?:#\[.*\]\s*)*(?:pub(?:\(\w+\))? )?mod \w+ ?\{/g,
  )) {
    if (index < position) continue;
    let end = index + opening.length;
    for (let depth = 1; depth > 0 && end < code.length; end++)
      depth += Number(code[end] === '{') - Number(code[end] === '}');
    kept += text.slice(position, index).replace(/[^\n]+/g, '') + text.slice(index, end);
    position = end;
  }
  return kept;
}

/** Production code can have a name such as `effective-spec.ts` or `services/webhook_test.py`. */
function isMisnamed(path: string, text: string): boolean {
  return (
    /[-_](?:spec|test)\.(?:py|[cm]?[jt]sx?)$/.test(path) &&
    /^(?:export|def|async def) /m.test(text) &&
    !/\bdef test|^\s{0,40}(?:assert|expect|it|test|describe)[ .(]/m.test(text)
  );
}

/** A folder stands for all that is in it. */
function withFolders(patterns: readonly string[]): string[] {
  return patterns
    .map((pattern) => forwardSlashes(pattern).replace(/^(!?)\.\//, '$1'))
    .flatMap((pattern) => (/[*?]/.test(pattern) ? pattern : [pattern, posix.join(pattern, '**')]));
}
