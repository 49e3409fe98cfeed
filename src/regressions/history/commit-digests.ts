import { sum } from 'es-toolkit';
import { fingerprint } from '../../core/plain-data.js';
import { count } from '../../core/wording.js';
import type { Context } from '../../project/context.js';
import type { Repository } from '../../sources/git/checkout.js';
import { fetchFilesOf } from '../../sources/git/partial-clone.js';
import { subjectOf } from '../../sources/history/commits.js';
import type { Commit, FileChange } from '../../sources/history/history.js';
import { pack, type Packed } from '../../state/cache.js';
import { KeyedCache } from '../../state/keyed-cache.js';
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

export type CommitHeader = Pick<Commit, 'sha' | 'parents' | 'message'>;
export type HistoryContext = Pick<Context, 'cache' | 'caveats' | 'commitRules' | 'log'>;

const digestFormat = '3';

/** Reads the patches of the commits that the cache does not know, in one pass. */
export async function digestCommits(
  { cache, caveats, log }: HistoryContext,
  repository: Repository,
  commits: readonly CommitHeader[],
  isFix: (commit: CommitHeader) => boolean,
): Promise<(commit: CommitHeader) => CommitDigest> {
  const known = new KeyedCache<CommitDigest>(cache, `commit-digests.${fingerprint(repository.prefix)}`, digestFormat);
  const incomplete = new Map<string, CommitDigest>();
  const digestOf = (commit: CommitHeader): CommitDigest => {
    const { files = [], analysis } = incomplete.get(commit.sha) ?? known.get(commit.sha) ?? {};
    // The cache may hold the analysis of a commit that was a fix under other settings.
    return { files, analysis: isFix(commit) ? analysis : undefined };
  };

  const unread = commits.filter((commit) => {
    const digest = known.get(commit.sha);
    return !digest || (!digest.analysis && isFix(commit));
  });
  if (unread.length === 0) return digestOf;

  await fetchFilesOf(
    repository.git,
    unread.map(({ sha }) => sha),
  );
  const bySha = new Map(unread.map((commit) => [commit.sha, commit]));
  const toCompare = new Map<string, BlobPair[]>();
  const fixes = new Set(unread.filter(isFix).map(({ sha }) => sha));
  const needsText: PatchSource['needsText'] = (sha, { path, status }) =>
    fixes.has(sha) && (status !== 'added' || canRegress(path));
  let done = 0;
  // Git stores old versions as deltas of new ones, so newest first is the cheap way through.
  await readPatches({ ...repository, needsText }, unread.reverse(), (sha, files, complete) => {
    const commit = bySha.get(sha);
    (complete ? known : incomplete).set(sha, {
      files: files.map((file) => editOf(file, complete)),
      analysis: commit && isFix(commit) ? analyseFix(commit.message, files, repository.prefix) : undefined,
    });
    const pairs = complete && commit && isFix(commit) && filesToCompare(subjectOf(commit.message), files);
    if (pairs) toCompare.set(sha, pairs);
    if (++done % 100 === 0)
      log.progress(
        `Reading history: ${Math.floor((100 * done) / unread.length)}% of ${count(unread.length, 'commit')}`,
      );
  });
  for (const sha of await changingOnlyComments(repository.git, toCompare)) {
    const { files = [], analysis } = known.get(sha) ?? {};
    if (analysis) known.set(sha, { files, analysis: { ...analysis, changesOnlyComments: true } });
  }

  if (incomplete.size > 0) {
    const [first = ''] = [...incomplete.keys()].sort();
    caveats.leftOut(
      `This result is partial: the clone lacks git objects of ${count(incomplete.size, 'commit')}, such as ${first.slice(0, 10)}, so their sizes and lines are unknown. Check the clone with \`git fsck\`, or clone it again.`,
    );
  }
  known.save();
  return digestOf;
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
