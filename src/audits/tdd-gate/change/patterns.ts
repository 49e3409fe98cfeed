import { uniqBy } from 'es-toolkit';
import { groupBy } from '../../../core/collections.js';
import { withoutFormatting } from '../../../project/code/source-text.js';
import type { Finding } from '../../../report/findings.js';
import {
  belongsToTests,
  isGenerated,
  isLockfile,
  isProductCode,
  isSample,
  isSourceFile,
  isVendored,
} from '../../../project/roles.js';
import { findMachinePaths, findQueriesInLoops, findSwallowedErrors, type PatternMatch } from './code-patterns.js';
import { findUnpinned, listsDependencies } from './unpinned.js';
import type { Edit } from '../../../project/code/edit.js';

interface PatternRule {
  rule: string;
  /** Its number among the sixteen patterns of the system audit. */
  pattern: number;
  applies(path: string): boolean;
  find(path: string, text: string): PatternMatch[] | Promise<PatternMatch[]>;
}

const isConfiguration = (path: string): boolean =>
  /\.(ya?ml|toml|ini|cfg|conf|json|env|properties)$|(^|\/)Makefile$/.test(path);
const isOwn = (path: string): boolean =>
  !(
    belongsToTests(path) ||
    isVendored(path) ||
    isGenerated(path) ||
    isLockfile(path) ||
    isSample(path) ||
    /(^|\/)(docs?|samples?|demos?|playgrounds?)\//.test(path)
  );

export const patternRules: PatternRule[] = [
  {
    rule: 'machine-path',
    pattern: 1,
    applies: (path) => isOwn(path) && (isSourceFile(path) || isConfiguration(path)),
    find: (path, text) => findMachinePaths(path, text, isConfiguration(path)),
  },
  {
    rule: 'unpinned-dependency',
    pattern: 10,
    applies: (path) => isOwn(path) && listsDependencies(path),
    find: findUnpinned,
  },
  { rule: 'swallowed-error', pattern: 13, applies: isProductCode, find: findSwallowedErrors },
  { rule: 'query-in-loop', pattern: 14, applies: isProductCode, find: findQueriesInLoops },
];

export function mayHoldPatterns(path: string): boolean {
  return patternRules.some((rule) => rule.applies(path));
}

/** What the edits bring in. One that was there before, in any of these files, has only moved or been edited. */
export async function findPatterns(edits: readonly Edit[]): Promise<Finding[]> {
  const byRule = patternRules.map(async (rule) => {
    let [old, fresh] = [await matchesOf(rule, edits, 'before'), await matchesOf(rule, edits, 'after')];
    // Alike lines are told apart by the lines above them first, so that the new one is blamed.
    for (const key of ['around', 'own', 'inFile'] as const) {
      const unclaimed = groupBy(old, (match) => match[key]);
      fresh = fresh.filter((match) => !unclaimed.get(match[key])?.pop());
      old = [...unclaimed.values()].flat();
    }
    return fresh.map(({ path, line, message }): Finding => ({
      rule: rule.rule,
      level: 'warning',
      message,
      path,
      line,
    }));
  });
  return (await Promise.all(byRule)).flat();
}

/** One for each line, with that line's text and the text of the lines that end with it. */
async function matchesOf(
  rule: PatternRule,
  edits: readonly Edit[],
  side: 'before' | 'after',
): Promise<(PatternMatch & { path: string; own: string; around: string; inFile: string })[]> {
  const byFile = edits
    .filter(({ path }) => rule.applies(path))
    .map(async ({ path, [side]: text }) => {
      const lines = text.split('\n');
      const codeIn = (from: number, to: number): string =>
        withoutFormatting(lines.slice(Math.max(0, from), to).join(''));
      return uniqBy(await rule.find(path, text), ({ line }) => line).map((one) => ({
        ...one,
        path,
        own: codeIn(one.line - 1, one.line),
        around: codeIn(one.line - 3, one.line),
        inFile: `${path} ${one.message}`,
      }));
    });
  return (await Promise.all(byFile)).flat();
}
