/* Keeps of each commit's patch only what the memory needs. Takes and gives plain data, so that a second thread can do it. */
import { sum } from 'es-toolkit';
import { Git, type GitFields } from '../../sources/git/git.js';
import { subjectOf } from '../../sources/history/commits.js';
import type { Commit, FileChange } from '../../sources/history/history.js';
import { pack, type Packed } from '../../state/cache.js';
import type { CategorySign } from '../faults/categories.js';
import { diagnoseFix, isCosmetic, type Fault } from '../faults/diagnose.js';
import { diffSigns } from '../faults/diff-signs.js';
import { blobNumber, lineageOf, type Lineage } from '../origin/lineage.js';
import { probesOf, type Probe } from '../origin/probes.js';
import { changingOnlyComments, filesToCompare, type BlobPair } from './comments-only.js';
import { canRegress, hunksOf, type FilePatch } from './patch.js';
import { readPatches, type PatchSource } from './read-patches.js';

export interface FileEdit extends Lineage, FileChange {
  additions: number;
  deletions: number;
}

/** What is kept of the text of a fix's patch. */
export interface FixAnalysis {
  probes: Packed<Probe[]>;
  signs: Packed<CategorySign[]>;
  fault: Fault;
  /** The folder of the repository that it covers. */
  prefix: string;
  isCosmetic: boolean;
  changesOnlyComments: boolean;
}

export interface CommitDigest {
  files: FileEdit[];
  analysis: FixAnalysis | undefined;
}

export interface DigestRequest {
  gitFields: GitFields;
  prefix: string;
  commits: Pick<Commit, 'sha' | 'parents'>[];
  /** The messages of those that are fixes, by SHA. */
  fixes: Map<string, string>;
}

/** By SHA. A commit is incomplete where the clone lacks one of its objects. */
export type Digests = Record<'complete' | 'incomplete', Map<string, CommitDigest>>;

export async function readDigests(
  { gitFields, prefix, commits, fixes }: DigestRequest,
  onProgress: (commitsRead: number) => void,
): Promise<Digests> {
  const git = new Git(...gitFields);
  const digests: Digests = { complete: new Map(), incomplete: new Map() };
  const toCompare = new Map<string, BlobPair[]>();
  const needsText: PatchSource['needsText'] = (sha, { path, status }) =>
    fixes.has(sha) && (status !== 'added' || canRegress(path));
  let done = 0;
  await readPatches({ git, prefix, needsText }, commits, (sha, files, complete) => {
    const message = fixes.get(sha);
    digests[complete ? 'complete' : 'incomplete'].set(sha, {
      files: files.map((file) => editOf(file, complete)),
      analysis: message === undefined ? undefined : analyseFix(message, files, prefix),
    });
    const pairs = complete && message !== undefined && filesToCompare(subjectOf(message), files);
    if (pairs) toCompare.set(sha, pairs);
    if (++done % 100 === 0) onProgress(done);
  });
  for (const sha of await changingOnlyComments(git, toCompare)) {
    const analysis = digests.complete.get(sha)?.analysis;
    if (analysis) analysis.changesOnlyComments = true;
  }
  return digests;
}

function editOf(file: FilePatch, complete: boolean): FileEdit {
  const { blob, sides } = complete ? lineageOf(file) : { blob: blobNumber(file.blob), sides: undefined };
  return {
    path: file.path,
    previousPath: file.previousPath,
    status: file.status,
    additions: sum(hunksOf(file).map(({ added }) => added.length)),
    deletions: sum(hunksOf(file).map(({ removed }) => removed.length)),
    blob,
    sides,
  };
}

function analyseFix(message: string, files: FilePatch[], prefix: string): FixAnalysis {
  const signs = diffSigns(files);
  return {
    probes: pack(probesOf(files)),
    signs: pack(signs),
    fault: diagnoseFix(message, signs),
    prefix,
    isCosmetic: isCosmetic(message, signs),
    changesOnlyComments: false,
  };
}
