import { range, uniq } from 'es-toolkit';
import { append } from '../../core/collections.js';
import type { TestDeclaration } from '../../project/code/model.js';
import { withSyntax } from '../../project/code/parse.js';
import { sliceLines, lineAt } from '../../project/code/source-text.js';
import { findTableRows, findTests } from '../../project/code/tests.js';
import { isTestFile } from '../../project/roles.js';
import { commitTree } from '../../sources/files/file-tree.js';
import { GitHistory } from '../../sources/history/git-history.js';
import { unpack, type Cache } from '../../state/cache.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import type { Memory } from '../memory.js';
import { blobNumber } from '../origin/lineage.js';
import { isCode } from '../origin/probes.js';
import type { Regression } from './regression.js';

interface TestLines extends Pick<TestDeclaration, 'name' | 'titles' | 'isTitle' | 'line'> {
  /** Its lines that hold code. */
  lines: number[];
  /** The lines of its table of cases. */
  rowLines: number[];
}

/** A test as it stands at the memory's head, with the fixes that wrote it. */
export interface TracedTest extends TestLines {
  path: string;
  addedBy: Regression | undefined;
  /** By line, for those of its lines that a fix wrote. */
  writtenBy: Map<number, Regression>;
}

/** Every test of those files that `isWanted` accepts. Only they are parsed and blamed. */
export async function traceTests(
  cache: Cache,
  memory: Memory,
  isWanted: (path: string) => boolean,
): Promise<TracedTest[]> {
  const { repository, head, blame, timeline, regressionOf } = memory;
  const tree = commitTree(() => Promise.resolve(new GitHistory(repository)), head);
  const files = (await tree.list()).filter(({ path }) => isWanted(path) && isTestFile(path));
  const known = new KeyedCache<TestLines[]>(cache, 'test-lines');
  const testsByPath = await known.ofFiles(tree, files, readTestLines);
  known.save();
  const adders = addersOf(memory);

  return files.flatMap(({ path, blob = '' }) =>
    (testsByPath.get(path) ?? []).map((test): TracedTest => {
      const [declarer, ...authors] = blame.authorsOf(blobNumber(blob), [test.line, ...test.lines]);
      const writtenBy = new Map(
        test.lines.flatMap((line, index) => {
          const regression = regressionOf(authors[index]);
          return regression ? [[line, regression] as const] : [];
        }),
      );
      // Blame stops where a test was moved or reformatted, and the patch of the fix does not.
      const formerPaths = [path, ...(declarer?.paths ?? []).filter(isTestFile)];
      const named = adders
        .get(test.name)
        ?.filter(({ testsChanged }) => testsChanged.some((other) => formerPaths.includes(other)));
      const earlier = named?.findLast(
        ({ fixCommit = '' }) => (timeline.find(fixCommit)?.position ?? 0) <= (declarer?.position ?? Infinity),
      );
      const isMoved = (declarer?.files ?? []).some(({ path: other, deletions }) => isTestFile(other) && deletions > 0);
      return { ...test, path, writtenBy, addedBy: regressionOf(declarer) ?? (isMoved ? earlier : undefined) };
    }),
  );
}

/** The fixes that added a test of each name, oldest first. */
export function addersOf({ regressions, timeline }: Memory): Map<string, Regression[]> {
  const adders = new Map<string, Regression[]>();
  for (const regression of regressions) {
    const contents = timeline.find(regression.fixCommit ?? '')?.analysis?.contents;
    for (const title of contents ? unpack(contents).titles : []) append(adders, title, regression);
  }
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
