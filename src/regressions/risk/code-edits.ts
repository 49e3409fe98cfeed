import { diffLines, type Hunk } from '../../core/line-diff.js';
import type { Context } from '../../project/context.js';
import { saysItIsGenerated } from '../../project/roles.js';
import { readBothSides } from '../../sources/files/file-tree.js';
import type { FileChange } from '../../sources/history/history.js';
import { withoutSpaces } from '../history/lines.js';
import { blobNumber } from '../origin/lineage.js';
import { isShippedCode } from './change-size.js';
import type { RatedChange } from './rated-change.js';

/** What a change does to one file of code. */
export interface CodeEdit extends Pick<FileChange, 'path' | 'status'> {
  previousPath: string;
  /** The file at the base, or 0. */
  blob: number;
  before: string;
  after: string;
  hunks: Hunk[];
}

export interface CodeEdits {
  edits: CodeEdit[];
  /** The files that say that a program wrote them. They are not among the edits. */
  generated: Set<string>;
}

/** Of a sweeping change, only the most changed files are read. */
const mostFiles = 500;

export async function readCodeEdits(context: Pick<Context, 'files'>, rated: RatedChange): Promise<CodeEdits> {
  const sizeOf = ({ additions = 0, deletions = 0 }: FileChange): number => additions + deletions;
  const files = rated.files
    .filter(({ path }) => isShippedCode(path))
    .toSorted((a, b) => sizeOf(b) - sizeOf(a))
    .slice(0, mostFiles)
    .map(({ path, previousPath = path, status }) => ({ path, previousPath, status }));
  if (files.length === 0) return { edits: [], generated: new Set() };
  const [listed, texts] = await Promise.all([
    rated.baseFiles.list(),
    readBothSides(rated.baseFiles, context.files, files),
  ]);
  const blobs = new Map(listed.map(({ path, blob = '0' }) => [path, blob]));
  const generated = new Set<string>();
  const edits = texts.flatMap(({ before, after, ...file }): CodeEdit | [] => {
    // A file that could not be read was not emptied.
    if (after === undefined && file.status !== 'removed') return [];
    if (saysItIsGenerated(before ?? after ?? '')) {
      generated.add(file.path);
      return [];
    }
    const blob = blobNumber(blobs.get(file.previousPath) ?? '0');
    const sides = { before: before ?? '', after: after ?? '' };
    return { ...file, blob, ...sides, hunks: diffLines(sides.before, sides.after, withoutSpaces) };
  });
  return { edits, generated };
}
