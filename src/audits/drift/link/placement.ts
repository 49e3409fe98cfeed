/* Where a citation goes in a test file. */
import { append, groupBy } from '../../../core/collections.js';
import type { TestDeclaration } from '../../../project/code/model.js';
import { withSyntax } from '../../../project/code/parse.js';
import { lineAt, sliceLines, type SourceText } from '../../../project/code/source-text.js';
import { findTests } from '../../../project/code/tests.js';
import type { Fix } from '../../../report/findings.js';
import { readTexts, type FileTree } from '../../../sources/files/file-tree.js';
import type { CandidateTest } from '../candidates/find-candidates.js';
import type { SpecEntry } from '../features.js';
import { citationOf, commentMarkOf } from './citation.js';

export interface Proposal {
  entry: SpecEntry;
  candidate: CandidateTest;
}

/** The edit, or why there is none. */
export type PlacedProposal = Proposal & ({ fix: Fix; obstacle?: undefined } | { fix?: undefined; obstacle: string });

/** A comment that applies to the next line, and so must stay next to it. */
const directive =
  /^\s*(?:\/\/|\/\*|#)\s*(?:.*(?:next[-_ ]?line|disable-next|ignore next|hindsight:accept)|@ts-|(?:prettier|biome|deno-\w+)-ignore|nolint|noinspection|NOSONAR|lint:ignore|go:|ReSharper disable once|phpcs:ignore)/i;

export async function placeCitations(tree: FileTree, proposals: readonly Proposal[]): Promise<PlacedProposal[]> {
  const byPath = groupBy(proposals, ({ candidate }) => candidate.path);
  const texts = await readTexts(tree, [...byPath.keys()]);
  const placements: PlacedProposal[] = [];
  for (const [path, own] of byPath) {
    const { source, tests } = await withSyntax(path, texts.get(path) ?? '', (file) => ({
      source: file.source,
      tests: findTests(file),
    }));
    const byLine = new Map<number, TestDeclaration[]>();
    // The search may have found the test by the line of its title.
    for (const test of tests.filter(({ kind }) => kind === 'test'))
      for (const line of new Set([test.line, lineAt(source, test.offset)])) append(byLine, line, test);
    for (const proposal of own) placements.push(place(proposal, source, byLine.get(proposal.candidate.line) ?? []));
  }
  return placements;
}

function place(proposal: Proposal, source: SourceText, [test, another]: readonly TestDeclaration[]): PlacedProposal {
  const { path } = proposal.candidate;
  const refuse = (obstacle: string): PlacedProposal => ({ ...proposal, obstacle });
  const mark = commentMarkOf(path);
  if (mark === undefined) return refuse('the comment syntax of its language is not known');
  if (!test || test.skipped) return refuse('no test that can run starts on that line');

  let line = lineAt(source, test.start);
  const before = source.text.slice(source.lineStarts[line - 1], test.start);
  if (another || !/^[ \t]*(?:\w+ +)*$/.test(before)) return refuse('the test does not start a line of its own');
  const indent = /^[ \t]*/.exec(sliceLines(source, 'text', line))?.[0] ?? '';
  const text = `${indent}${mark} ${citationOf(proposal.entry)}`;
  if (sliceLines(source, 'text', test.firstLine, line).includes(`${text}\n`))
    return refuse('the test has that line already');
  while (line > test.firstLine && directive.test(sliceLines(source, 'text', line - 1))) line--;
  return { ...proposal, fix: { path, line, text } };
}
