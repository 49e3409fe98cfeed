import { uniq } from 'es-toolkit';
import { readBothSides } from '../../../sources/files/file-tree.js';
import { decodeText } from '../../../sources/files/text.js';
import type { Commit, FileChange, History } from '../../../sources/history/history.js';
import type { Edit } from '../../../project/code/edit.js';
import { readCode, type Code } from '../../../project/code/read-code.js';
import type { Change, Context } from '../../../project/context.js';
import { saysItIsGenerated } from '../../../project/roles.js';

export interface CommitEdits {
  commit: Commit;
  edits: Edit[];
  /** Every path that it changed, also those that were not read. */
  paths: string[];
}

export interface ParsedEdit {
  before: Code;
  after: Code;
}

export function parseEdits(edits: readonly Edit[]): Promise<ParsedEdit[]> {
  return Promise.all(
    edits.map(async (edit) => ({
      before: await readCode(edit.path, edit.before),
      after: await readCode(edit.path, edit.after),
    })),
  );
}

/** Larger files are generated, or data. */
const longestSource = 1_000_000;

/** The old text decides, or a change could hide an edit by calling the file generated. */
function isWritten({ before, after }: Edit): boolean {
  const text = before || after;
  const isGenerated = saysItIsGenerated(text) || /@generated|DO NOT EDIT/.test(text.slice(0, 500));
  return Math.max(before.length, after.length) <= longestSource && !isGenerated;
}

/** What the whole change does to the files that `wanted` accepts. */
export async function readEdits(context: Context, change: Change, wanted: (path: string) => boolean): Promise<Edit[]> {
  const changes = (await change.changedFiles()).filter(
    ({ path, previousPath = path }) => wanted(path) || wanted(previousPath),
  );
  return (await readBothSides(change.baseFiles, context.files, changes))
    .map(({ path, previousPath, before = '', after = '' }) => ({ path, previousPath, before, after }))
    .filter(isWritten);
}

/** The same for each commit, oldest first. `commits` come newest first, and hold no merge. */
export async function readCommitEdits(
  history: History,
  commits: readonly Commit[],
  wanted: (path: string) => boolean,
): Promise<CommitEdits[]> {
  const own = commits.toReversed();
  const changes = await history.changedFiles(own.map(({ sha }) => sha));
  const wantedOf = ({ sha }: Commit): FileChange[] => changes.get(sha)?.filter(({ path }) => wanted(path)) ?? [];
  const contents = await history.readVersions(
    own.flatMap((commit) =>
      wantedOf(commit).flatMap(({ path, previousPath }) => [
        { commit: commit.parents[0] ?? commit.sha, path: previousPath ?? path },
        { commit: commit.sha, path },
      ]),
    ),
  );
  let position = 0;
  const next = (): string => decodeText(contents[position++] ?? Buffer.alloc(0));
  return own.map((commit) => ({
    commit,
    edits: wantedOf(commit)
      .map(({ path, previousPath }) => ({ path, previousPath, before: next(), after: next() }))
      .filter(isWritten),
    paths: uniq(changes.get(commit.sha)?.map(({ path }) => path) ?? []),
  }));
}
