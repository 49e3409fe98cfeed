import { availableParallelism } from 'node:os';
import { chunk, forEachAsync, uniq } from 'es-toolkit';
import { groupBy } from '../../core/collections.js';
import type { Repository } from '../../sources/git/checkout.js';
import { decodeRecords, GitFailure } from '../../sources/git/git.js';
import type { Commit } from '../../sources/history/history.js';
import { PatchParser, patchOptions, type FilePatch } from './patch.js';

/** A commit is incomplete when the clone lacks one of its objects. Its files then come without hunks. */
export type PatchListener = (sha: string, files: FilePatch[], complete: boolean) => void;

export interface PatchSource extends Repository {
  /** Most lines of a history are only added or only removed. Where this says no, those are counted and left blank. */
  needsText?: (sha: string, file: Pick<FilePatch, 'path' | 'status'>) => boolean;
}

const mostProcesses = 4;
const leastCommitsPerProcess = 500;
/** One part of a history can cost several times what another does, and would be left to one process. */
const batchesPerProcess = 4;
/** A first commit with more files imports work done elsewhere. Its lines cost much to read, and tell nothing. */
const mostFilesInFirstCommit = 1000;
/** Larger files are generated, or data. Git does not open a file that it takes for binary. */
const hugeFilesAsBinary = ['-c', 'core.bigFileThreshold=5m'];

// With no context, git skips the common tail of two files, which makes this faster than --numstat.
const plainDiff = [...patchOptions, '--find-renames', '--unified=0'];
// Without a line of context, git leaves out lines that are needed to count through a combined hunk.
const mergeDiff = [...patchOptions, '--no-renames', '--unified=1', '-c'];
const renamingMergeDiff = [...mergeDiff, '--find-renames'];
const namesOnly = ['--raw', '--no-abbrev', '--no-renames', '-c'];
const [contentStart, contentEnd] = [/\n[-+ ]/g, /\n[^-+ ]/g];

/** Streams each commit's patch, in no set order. A merge has only the files that differ from all its parents. */
export async function readPatches(
  repository: PatchSource,
  commits: readonly Pick<Commit, 'sha' | 'parents'>[],
  listener: PatchListener,
): Promise<void> {
  // Names are cheap, and show which of the costly commits need more.
  const listings = new Map<string, FilePatch[]>();
  const unusual = commits.filter(({ parents }) => parents.length !== 1).map(({ sha }) => sha);
  await readUntilFailure(repository, unusual, namesOnly, (sha, files) => listings.set(sha, files));

  const processes = Math.min(mostProcesses, availableParallelism());
  const share = Math.max(leastCommitsPerProcess, Math.ceil(commits.length / processes / batchesPerProcess));
  const readBatch = async (batch: typeof commits): Promise<void> => {
    for (const [options, alike] of groupBy(batch, ({ sha, parents }) => diffFor(parents, listings.get(sha)))) {
      const shas = alike.map(({ sha }) => sha);
      if (options) await readAroundGaps(repository, shas, options, listener);
      else for (const sha of shas) listener(sha, listings.get(sha) ?? [], true);
    }
  };
  await forEachAsync(chunk(commits, share), readBatch, { concurrency: processes });
}

/** Undefined where the names are all that is needed. */
function diffFor(parents: readonly string[], names: readonly FilePatch[] | undefined): string[] | undefined {
  if (parents.length < 2) return names && names.length > mostFilesInFirstCommit ? undefined : plainDiff;
  if (names?.length === 0) return undefined;
  const mayRename = names?.some(({ sides }) => sides.some(({ blob }) => !isPresent(blob))) ?? true;
  return mayRename ? renamingMergeDiff : mergeDiff;
}

async function readAroundGaps(
  repository: PatchSource,
  shas: string[],
  options: string[],
  listener: PatchListener,
): Promise<void> {
  const onPatch = (sha: string, files: FilePatch[]): void => {
    listener(sha, files, true);
  };
  const unread = await readUntilFailure(repository, shas, options, onPatch);
  if (unread.length === 0) return;

  // Git stops at the first missing object. Finding all the gaps at once spares a process for each.
  const listings = new Map<string, FilePatch[]>();
  await readSkippingFailures(repository, unread, namesOnly, (sha, files) => listings.set(sha, files));
  const missing = await missingBlobs(repository, [...listings.values()].flat());
  const isWhole = (sha: string): boolean =>
    listings.get(sha)?.every((file) => !blobsOf(file).some((blob) => missing.has(blob))) ?? false;
  const failed = await readSkippingFailures(repository, unread.filter(isWhole), options, onPatch);
  for (const sha of [...unread.filter((other) => !isWhole(other)), ...failed])
    listener(sha, listings.get(sha) ?? [], false);
}

/** Returns the commits at which git failed. */
async function readSkippingFailures(
  repository: PatchSource,
  shas: string[],
  options: string[],
  onPatch: (sha: string, files: FilePatch[]) => void,
): Promise<string[]> {
  const failed: string[] = [];
  let rest = await readUntilFailure(repository, shas, options, onPatch);
  while (rest.length > 0) {
    // Git may fail before it prints a commit's header, so the first unread commit gets a try of its own.
    failed.push(...(await readUntilFailure(repository, rest.slice(0, 1), options, onPatch)));
    rest = await readUntilFailure(repository, rest.slice(1), options, onPatch);
  }
  return failed;
}

/** Returns the commits that were not read to their end. */
async function readUntilFailure(
  { git, prefix, needsText }: PatchSource,
  shas: string[],
  options: string[],
  onPatch: (sha: string, files: FilePatch[]) => void,
): Promise<string[]> {
  if (shas.length === 0) return [];
  let started = 0;
  let parser: PatchParser | undefined;
  const finishCommit = (): void => {
    if (parser) onPatch(shas[started - 1] ?? '', withoutPrefix(prefix, parser.files));
  };
  const onLine = (line: string): void => {
    if (line !== shas[started]) return parser?.read(line);
    finishCommit();
    parser = new PatchParser(
      ({ path, status }) => needsText?.(line, { path: path.slice(prefix.length), status }) ?? true,
    );
    started++;
  };
  const onBlock = (block: Buffer): void => {
    // In Latin-1 each byte keeps its place, so only what is read has to be decoded.
    const bytes = block.toString('latin1');
    for (let start = 0; start < bytes.length;) {
      const isContent = '+- '.includes(bytes.charAt(start));
      const boundary = isContent ? contentEnd : contentStart;
      boundary.lastIndex = start;
      const end = boundary.exec(bytes)?.index ?? bytes.length;
      if (!isContent || parser?.skipsContent === false) decodeRecords(block.subarray(start, end), '\n').forEach(onLine);
      start = end + 1;
    }
  };
  try {
    const args = ['diff-tree', '--stdin', '-r', '--root', '--always', ...options, '--', ...(prefix ? [prefix] : [])];
    await git.eachBlock([...hugeFilesAsBinary, ...args], '\n', onBlock, { input: shas });
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    return shas.slice(Math.max(0, started - 1));
  }
  finishCommit();
  return shas.slice(started);
}

function withoutPrefix(prefix: string, files: FilePatch[]): FilePatch[] {
  if (prefix === '') return files;
  return files.map((file) => ({
    ...file,
    path: file.path.slice(prefix.length),
    previousPath: file.previousPath?.slice(prefix.length),
  }));
}

function blobsOf(file: FilePatch): string[] {
  return [file.blob, ...file.sides.map(({ blob }) => blob)].filter(isPresent);
}

function isPresent(blob: string): boolean {
  return /[^0]/.test(blob);
}

async function missingBlobs({ git }: Repository, files: FilePatch[]): Promise<Set<string>> {
  const input = uniq(files.flatMap(blobsOf))
    .map((blob) => `${blob}\n`)
    .join('');
  const answers = await git.records(['cat-file', '--batch-check', '--buffer'], '\n', { input });
  return new Set(
    answers.filter((answer) => answer.endsWith(' missing')).map((answer) => answer.split(' ', 1).join('')),
  );
}
