import { messagesOf, type Context } from '../../project/context.js';
import { roleOf } from '../../project/roles.js';
import { commitTree, type FileTree } from '../../sources/files/file-tree.js';
import { GitHistory } from '../../sources/history/git-history.js';
import type { FileChange } from '../../sources/history/history.js';

/** The change whose risk is asked for. */
export interface RatedChange {
  /** Nothing after this commit is learnt from. */
  base: string;
  baseFiles: FileTree;
  files: FileChange[];
  /** Of its commits, and the title of its pull request. */
  messages(): Promise<string[]>;
}

/** The context's change or, where there is none, the edits to tracked files that are not committed yet. */
export async function changeToRate(context: Context): Promise<RatedChange> {
  const { change } = context;
  if (change)
    return {
      base: change.base,
      baseFiles: change.baseFiles,
      files: await withSizes(context, await change.changedFiles()),
      messages: () => messagesOf(change),
    };
  const repository = await context.repository();
  const history = new GitHistory(repository);
  // A bare copy has no work tree to compare.
  const isBare = (await repository.git.text(['rev-parse', '--is-bare-repository'])).trim() === 'true';
  const files = isBare ? [] : await history.diff(repository.head, undefined, { countLines: true });
  return {
    base: repository.head,
    baseFiles: commitTree(() => Promise.resolve(history), repository.head),
    files,
    messages: () => Promise.resolve([]),
  };
}

/** The head commit as a change. Undefined for a repository's first. */
export async function lastCommit(context: Context): Promise<RatedChange | undefined> {
  const repository = await context.repository();
  const history = new GitHistory(repository);
  const base = await history.resolve(`${repository.head}^`);
  if (base === undefined) return undefined;
  const files = await history.diff(base, repository.head, { countLines: true });
  return {
    base,
    baseFiles: commitTree(() => Promise.resolve(history), base),
    files,
    messages: async () => (await history.commits(repository.head, base)).map(({ message }) => message),
  };
}

/** Git counts no lines of a file that it does not track yet. */
async function withSizes({ files }: Context, changed: FileChange[]): Promise<FileChange[]> {
  const uncounted = changed.filter(
    ({ path, status, additions }) => status === 'added' && additions === undefined && roleOf(path) !== 'derived',
  );
  const contents = await files.read(uncounted.map(({ path }) => path));
  return changed.map((file) => {
    const content = contents.get(file.path);
    return !content || content.includes(0)
      ? file
      : { ...file, additions: content.toString('latin1').trimEnd().split('\n').length };
  });
}
