import { compact, range, uniq } from 'es-toolkit';
import { append } from '../../core/collections.js';
import { findTableRows } from '../../project/code/checks/tables.js';
import type { TestDeclaration } from '../../project/code/model.js';
import { withSyntax } from '../../project/code/parse.js';
import { sliceLines, lineAt } from '../../project/code/source-text.js';
import { findTests } from '../../project/code/tests.js';
import { isTestFile } from '../../project/roles.js';
import { commitTree } from '../../sources/files/file-tree.js';
import { GitHistory } from '../../sources/history/git-history.js';
import type { Cache } from '../../state/cache.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import { readFixContents, type FixContents } from '../history/fix-contents.js';
import { isCode } from '../history/lines.js';
import type { PastCommit } from '../history/timeline.js';
import type { Memory } from '../memory.js';
import { blobNumber } from '../origin/lineage.js';
import type { Regression } from './regression.js';

interface TestLines extends Pick<TestDeclaration, 'name' | 'titles' | 'isTitle' | 'line'> {
  /** Its lines that hold code. */
  lines: number[];
  /** The lines of its table of cases. */
  rowLines: number[];
}

/** A test as it stands at the memory's head, with the fixes that wrote it. */
export interface BlamedTest extends TestLines {
  path: string;
  addedBy: Regression | undefined;
  /** By line, for those of its lines that a fix wrote. */
  writtenBy: Map<number, Regression>;
  /** The commits that wrote its other lines. */
  otherAuthors: PastCommit[];
}

/** Every test of those files that `isWanted` accepts. Only they are parsed and blamed. */
export async function traceTests(
  cache: Cache,
  memory: Memory,
  isWanted: (path: string) => boolean,
): Promise<BlamedTest[]> {
  const { repository, head, blame, timeline, regressionOf } = memory;
  const tree = commitTree(() => Promise.resolve(new GitHistory(repository)), head);
  const files = (await tree.list()).filter(({ path }) => isWanted(path) && isTestFile(path));
  const known = new KeyedCache<TestLines[]>(cache, 'test-lines');
  const testsByPath = await known.ofFiles(tree, files, readTestLines);
  known.save();

  const blamed = files.flatMap(({ path, blob = '' }) =>
    (testsByPath.get(path) ?? []).map((test) => {
      const [declarer, ...authors] = blame.authorsOf(blobNumber(blob), [test.line, ...test.lines]);
      return {
        path,
        test,
        declarer,
        authors,
        formerPaths: regressionOf(declarer) ? [] : pathsBeforeMove(path, declarer),
      };
    }),
  );
  // Blame stops where a test was moved or reformatted, and the patch of the fix does not.
  const searched = new Set(blamed.flatMap(({ formerPaths }) => formerPaths));
  const fixes = memory.regressions.filter(({ testsChanged }) => testsChanged.some((path) => searched.has(path)));
  const adders = addersOf(await readFixContents(cache, memory, fixes));

  return blamed.map(({ path, test, declarer, authors, formerPaths }): BlamedTest => {
    const writtenBy = new Map(
      test.lines.flatMap((line, index) => {
        const regression = regressionOf(authors[index]);
        return regression ? [[line, regression] as const] : [];
      }),
    );
    const earlier = adders
      .get(test.name)
      ?.filter(({ testsChanged }) => testsChanged.some((other) => formerPaths.includes(other)))
      .findLast(({ fixCommit = '' }) => (timeline.find(fixCommit)?.position ?? 0) <= (declarer?.position ?? Infinity));
    const otherAuthors = uniq(compact(authors)).filter((author) => !regressionOf(author));
    return { ...test, path, writtenBy, otherAuthors, addedBy: regressionOf(declarer) ?? earlier };
  });
}

/** Where a test may have been before the commit that declared it here. None unless that commit removed from tests. */
function pathsBeforeMove(path: string, declarer: PastCommit | undefined): string[] {
  const isMoved = declarer?.files.some(({ path: other, deletions }) => deletions > 0 && isTestFile(other));
  return declarer && isMoved ? [path, ...declarer.paths.filter(isTestFile)] : [];
}

/** The fixes that added a test of each name, oldest first. */
export function addersOf(contents: ReadonlyMap<Regression, FixContents>): Map<string, Regression[]> {
  const adders = new Map<string, Regression[]>();
  for (const [regression, { titles }] of contents) for (const title of titles) append(adders, title, regression);
  return adders;
}

function readTestLines(path: string, text: string): Promise<TestLines[]> {
  return withSyntax(path, text, (file) => {
    const { source, tree } = file;
    const linesOf = ({ start, end }: { start: number; end: number }): number[] =>
      range(lineAt(source, start), lineAt(source, end - 1) + 1).filter((line) =>
        isCode(sliceLines(source, 'text', line)),
      );
    return findTests(file)
      .filter(({ kind }) => kind === 'test')
      .map((test) => {
        const { name, titles, isTitle, line } = test;
        const rows = tree ? findTableRows(tree, test) : [];
        return { name, titles, isTitle, line, lines: linesOf(test), rowLines: uniq(rows.flatMap(linesOf)) };
      });
  });
}
