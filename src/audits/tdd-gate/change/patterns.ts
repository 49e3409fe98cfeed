import { append } from '../../../core/collections.js';
import type { Finding } from '../../../report/findings.js';
import {
  belongsToTests,
  isGenerated,
  isLockfile,
  isProductCode,
  isSourceFile,
  isVendored,
} from '../../../project/roles.js';
import { findMachinePaths, findQueriesInLoops, findSwallowedErrors, type Sighting } from './code-patterns.js';
import { findUnpinned, listsDependencies } from './unpinned.js';
import type { Edit } from './versions.js';

interface PatternRule {
  rule: string;
  /** Its number among the sixteen patterns of the system audit. */
  pattern: number;
  applies(path: string): boolean;
  find(path: string, text: string): Sighting[];
}

const isConfiguration = (path: string): boolean =>
  /\.(ya?ml|toml|ini|cfg|conf|json|env|properties)$|(^|\/)Makefile$/.test(path);
const isOwn = (path: string): boolean =>
  !(
    belongsToTests(path) ||
    isVendored(path) ||
    isGenerated(path) ||
    isLockfile(path) ||
    /(^|\/)(docs?|examples?|samples?|demos?|playgrounds?|templates?|fixtures?)\//.test(path)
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

/** What the edits bring in. One that was there before, in any of these files, has only moved. */
export function findPatterns(edits: readonly Edit[]): Finding[] {
  return patternRules.flatMap((rule) => {
    const sightings = (side: 'before' | 'after'): (Sighting & { path: string; own: string; around: string })[] =>
      edits
        .filter(({ path }) => rule.applies(path))
        .flatMap(({ path, [side]: text }) => {
          const lines = text.split('\n');
          const squeezed = (from: number, to: number): string =>
            lines
              .slice(Math.max(0, from), to)
              .join('')
              .replace(/[\s"';,]/g, '');
          return rule.find(path, text).map((one) => ({
            ...one,
            path,
            own: squeezed(one.line - 1, one.line),
            around: squeezed(one.line - 3, one.line),
          }));
        });

    // Alike lines are told apart by the lines above them first, so that the new one is blamed.
    let [old, fresh] = [sightings('before'), sightings('after')];
    for (const key of ['around', 'own'] as const) {
      const unclaimed = new Map<string, typeof old>();
      for (const sighting of old) append(unclaimed, sighting[key], sighting);
      fresh = fresh.filter((sighting) => !unclaimed.get(sighting[key])?.pop());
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
}
