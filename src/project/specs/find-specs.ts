import { isSample, isVendored } from '../roles.js';
import { globMatcher } from '../../sources/files/globs.js';
import { isFeatureFile } from './gherkin.js';

/** Where specs live. The possible places are read only when the likely ones hold no criterion. */
export const usualSpecPatterns = {
  likely: [
    '.specify/specs/*/spec.md',
    '**/{specs,*-specs,spec}/**/{spec,requirements,acceptance,acceptance-criteria}.md',
    '**/specs/*.md',
    '**/{doc,docs}/{specs,specifications}/**/*.md',
    '**/{requirements,*[-_]requirements}/**/*.md',
    '**/{requirements,*[-_]requirements,acceptance[-_]criteria}.md',
    '{,doc/,docs/}{spec,specification,srs,prd}.md',
  ],
  possible: ['**/{doc,docs,specs,spec,features,stories,plans}/**/*.md', '**/{spec,prd,*.spec,*-spec}.md'],
};

const notOwnSpecs =
  /(?:^|\/)(?:_*(?:tests?|checklists?|example|samples?)_*|test-readiness|releases|release-notes|changelogs?|openspec\/changes|\.(?:github|claude|cursor|agents?)\/(?!specs\/)[^/]+)\/|template[^/]*$/i;

/** Leaves out templates, fixtures and OpenSpec's change folders, which a pattern that a user gives does not. */
export function usualSpecMatcher(patterns: readonly string[]): (path: string) => boolean {
  const matches = globMatcher(patterns, { ignoreCase: true });
  // A spec may well be about templates or examples.
  const withoutSpecName = (path: string): string => path.replace(/specs\/(?!_)[^/]+\/(?=[^/]+$)/, 'specs/');
  const isOwn = (path: string): boolean => !isSample(path) && !notOwnSpecs.test(path);
  return (path) => /\.md$/i.test(path) && matches(path) && isOwn(withoutSpecName(path)) && !isVendored(path);
}

/** Feature files are often kept among the tests, but those in fixtures and examples describe something else. */
export function isUsualFeatureFile(path: string): boolean {
  return isFeatureFile(path) && !isSample(path) && !/(?:^|\/)samples?\//i.test(path) && !isVendored(path);
}

export function isArchived(path: string): boolean {
  return /(?:^|\/)[._]?(?:archived?|archives|superseded|deprecated|retired)\/(?!(?:spec|requirements)\.md$)/i.test(
    path,
  );
}
