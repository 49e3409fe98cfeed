import { HistoryUnavailable } from '../core/errors.js';
import type { Context } from '../project/context.js';
import type { ImportGraph } from '../project/imports/import-graph.js';
import { isProductCode } from '../project/roles.js';
import { commitTree } from '../sources/files/file-tree.js';
import { folderOf, resolvePath } from '../sources/files/paths.js';
import { isHistoryFailure } from '../sources/git/git.js';
import { GitHistory } from '../sources/history/git-history.js';
import { classifyOutsideChange } from './outside-change.js';
import { readMeasurements } from './stored-reach.js';

export interface WholeSuiteRequest {
  changed: readonly string[];
  base: string | undefined;
  tests: readonly string[];
  graph: ImportGraph | undefined;
  affectsEverything: (path: string) => boolean;
}

/** Why nothing may be left out. Each is a clause, with paths in backticks. */
export interface Objections {
  /** To a budget, and to selecting the affected tests. */
  toAny?: string | undefined;
  /** Only to the latter, which promises more. */
  toAffected?: string | undefined;
}

const allTestsLabel = /^hindsight[:/ -] ?(?:all[- ]tests|run[- ]all)$/i;
const allTestsTrailer = /^Hindsight-(?:Select|Tests):[ \t]*all[ \t]*$/im;

export async function objectionsToSelecting(context: Context, request: WholeSuiteRequest): Promise<Objections> {
  const { changed, affectsEverything } = request;
  const setting = changed.find(affectsEverything);
  const toAny =
    (await requestForAll(context, request.base)) ??
    (setting && `\`${setting}\` changed, and that can affect every test`) ??
    setUpChange(request);
  return toAny === undefined ? outsideChange(context, request) : { toAny };
}

async function requestForAll(context: Context, base: string | undefined): Promise<string | undefined> {
  const { change } = context;
  const label = change?.pullRequest?.labels.find((name) => allTestsLabel.test(name));
  if (label !== undefined) return `the label \`${label}\` asks for every test`;
  try {
    const since = async (commit: string): Promise<{ message: string }[]> => {
      const opened = await context.history();
      return opened.history.commits(opened.head, commit);
    };
    const commits = change ? await change.commits() : base === undefined ? [] : await since(base);
    const isAsked = commits.some(({ message }) => allTestsTrailer.test(message));
    return isAsked ? 'a commit asks for every test, with `Hindsight-Select: all`' : undefined;
  } catch (error) {
    if (!(error instanceof HistoryUnavailable)) throw error;
    return 'the commits could not be read, and one of them may ask for every test';
  }
}

/**
 * A set-up file often imports the whole product. So a product file that lies deeper below it, and that tests import for
 * themselves, is left to their reach.
 */
function setUpChange({ changed, tests, graph }: WholeSuiteRequest): string | undefined {
  if (!graph) return undefined;
  const isImportedByTests = (path: string): boolean => {
    const routes = graph.importersOf([path]);
    return tests.some((test) => routes.get(test)?.implicit === false);
  };
  for (const { folder, setUp, global } of graph.runnerConfigs) {
    if (!tests.some((test) => test.startsWith(folder) && graph.has(test))) continue;
    const [bySetUp, byRunner] = [graph.importedBy(setUp), graph.importedBy(global)];
    for (const path of changed) {
      const own = bySetUp.get(path);
      const isPartOfSetUp = own && (own.distance <= 1 || !isProductCode(path) || !isImportedByTests(path));
      const start = (byRunner.get(path) ?? (isPartOfSetUp ? own : undefined))?.start;
      const way = start === path ? '' : ` through \`${start ?? ''}\``;
      if (start !== undefined) return `\`${path}\` changed, which the runner loads for every test${way}`;
    }
  }
  return undefined;
}

/** A package in a monorepo shares the lockfile and the workflows above it, and may use the packages beside it. */
async function outsideChange(context: Context, { base, affectsEverything }: WholeSuiteRequest): Promise<Objections> {
  const { prefix } = context;
  if (prefix === '' || base === undefined) return {};
  try {
    const { git, head } = await context.repository();
    const committed = await git.records(['diff-tree', '-r', '-z', '--name-only', base, head], '\0');
    const paths = committed.filter((path) => !path.startsWith(prefix));
    if (paths.length === 0) return {};
    const above = paths.filter((path) => prefix.startsWith(folderOf(path)) || path.startsWith('.github/'));
    const setting = above.find(affectsEverything);
    if (setting !== undefined) return { toAny: `\`${setting}\` changed, and that can affect every test` };
    const repository = commitTree(() => Promise.resolve(new GitHistory({ git, prefix: '' })), head);
    const { dependency, unowned } = await classifyOutsideChange(repository, prefix, paths);
    const used = await firstUsedByTests(context, paths);
    return {
      toAny: dependency && `\`${dependency}\` changed, in a package that this one depends on`,
      toAffected:
        (used && `\`${used}\` changed, outside ${prefix}, and a test uses it`) ??
        (unowned && `\`${unowned}\` changed, outside ${prefix}, and it is not known what uses it`),
    };
  } catch (error) {
    if (!isHistoryFailure(error)) throw error;
    context.caveats.note(`What changed above ${prefix} is not known. ${error.message}`);
    return { toAny: 'with evidence missing, a test that must run could be deferred' };
  }
}

/** `paths` are outside the project, and from the top of the repository. */
async function firstUsedByTests(context: Context, paths: readonly string[]): Promise<string | undefined> {
  const used = (await readMeasurements(context)).flatMap(({ files, checked }) => [
    ...files.map(({ path }) => path),
    ...checked.map(([path]) => path),
  ]);
  const outside = new Set(used.flatMap((path) => (path.startsWith('../') ? resolvePath(context.prefix, path) : [])));
  return paths.find((path) => outside.has(path));
}
