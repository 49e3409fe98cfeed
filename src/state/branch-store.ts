import { randomBytes } from 'node:crypto';
import { unescape } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { uniq } from 'es-toolkit';
import type { Caveats } from '../core/caveats.js';
import { shorten } from '../core/wording.js';
import { ApiFailure, isApiFailure } from '../github/api-failure.js';
import { readFileContents } from '../github/blobs.js';
import { BranchNameClash, isLostRace } from '../github/branches.js';
import type { GitHub } from '../github/client.js';
import { GitFailure, type Git } from '../sources/git/git.js';
import { readBlobs } from '../sources/git/objects.js';
import { promisorRemote } from '../sources/git/partial-clone.js';
import { appendCommit, createStateBranch, replaceHistory, type BranchEdit } from './branch-commits.js';
import { readHead, type BranchHead } from './branch-head.js';
import {
  blobOf,
  branchSnapshot,
  fixedFiles,
  isOwnPath,
  onBranch,
  projectFiles,
  folderOnBranch,
  stateBranch,
  type BranchFile,
} from './branch-layout.js';
import { checkPaths, removalsOf, snapshotOf } from './snapshots.js';
import type { StateChange, StateSnapshot, StateStore, StateUpdate, UpdateOptions } from './state-store.js';

type Plan = Parameters<StateStore['update']>[0];

const mostAttempts = 40;
const mostOutages = 3;
const longestWaitMs = 40_000;
const mostFilesReadAhead = 3;
/** Every full clone fetches the branch, so its history is replaced at this length even if no audit asks. */
const mostCommits = 100;
const receiptsKept = 64;

/**
 * Keeps the state of the project at `prefix` on the orphan branch, through the API.
 * A `clone` that has fetched the branch saves requests for its files.
 */
export function branchStore(github: GitHub, prefix: string, caveats: Caveats, clone?: Git): StateStore {
  return new BranchStore(github, folderOnBranch(prefix), caveats, clone);
}

/** The prefixes of the projects, other than the root, that have state. An outage is noted by whoever reads a store. */
export async function storedPrefixes(github: GitHub): Promise<string[]> {
  try {
    const { head } = await readHead(github, folderOnBranch(''));
    return head?.projectNames.map((name) => `${unescape(name)}/`) ?? [];
  } catch (error) {
    if (!isApiFailure(error)) throw error;
    return [];
  }
}

class BranchStore implements StateStore {
  readonly location: string;
  readonly #blobs = new Map<string, Buffer>();
  #leftByLastUpdate: BranchHead | undefined;

  constructor(
    private readonly github: GitHub,
    private readonly folder: string,
    private readonly caveats: Caveats,
    private readonly clone: Git | undefined,
  ) {
    this.location = `${folder} on the branch ${stateBranch}`;
  }

  /** What cannot be read is left out and noted, because an outage must not keep a job from running its tests. */
  async snapshot(): Promise<StateSnapshot> {
    try {
      const files = projectFiles(this.folder, (await this.#readHead())?.files ?? []);
      return branchSnapshot(files, async (blobs) => {
        await this.#readBlobs(blobs).catch((error: unknown) => {
          this.#noteUnread(error);
        });
        return this.#blobs;
      });
    } catch (error) {
      this.#noteUnread(error);
      return snapshotOf(new Map());
    }
  }

  async update(plan: Plan, options: UpdateOptions = {}): Promise<StateUpdate> {
    try {
      return await this.#update(plan, options);
    } catch (error) {
      if (!isApiFailure(error)) throw error;
      return { outcome: 'refused', reason: `The branch ${stateBranch} cannot be written. ${explain(error)}` };
    }
  }

  async #update(plan: Plan, { housekeeping = false }: UpdateOptions): Promise<StateUpdate> {
    // A write may take effect although its reply is lost. Each commit's message repeats the latest receipts, so that
    // a writer finds its own there even after others have written, or have replaced the history.
    const receipt = randomBytes(6).toString('hex');
    let outages = 0;
    let mayForce = true;
    let started = performance.now();
    let head = (housekeeping ? this.#leftByLastUpdate : undefined) ?? (await this.#readHead());
    this.#leftByLastUpdate = undefined;
    for (let attempt = 1; ; attempt++) {
      const files = projectFiles(this.folder, head?.files ?? []);
      const change = await plan(branchSnapshot(files, (blobs) => this.#readBlobs(blobs)));
      if (!change) return { outcome: 'unchanged' };
      checkPaths(change);

      const edit = this.#editFor(change, files, [receipt, ...receiptsOf(head)]);
      const length = head?.length ?? 0;
      // A branch with other files on it is somebody's work, and its history is not ours to drop.
      const rootNames = head?.rootNames ?? [];
      const isOurs = rootNames.every(isOwnPath);
      const compacts: boolean = mayForce && isOurs && (change.compact === true || length >= mostCommits);
      if (edit.write.length + edit.remove.length === 0 && !(compacts && length > 1)) return { outcome: 'unchanged' };
      if (isOurs) edit.write.push(...fixedFiles.filter(({ path }) => !rootNames.includes(path)));

      const failure = await this.#write(head, edit, compacts);
      if (!failure) return { outcome: 'stored' };

      await sleep(waitMs(performance.now() - started, attempt, isLostRace(failure)));
      started = performance.now();
      const before = head;
      // Whoever won may have changed the same files, as the legs of one run do.
      const contested = edit.write.filter(({ path }) => before?.files.some((file) => file.path === path));
      head = await this.#readHead(contested.slice(0, mostFilesReadAhead).map(({ path }) => path));
      if (receiptsOf(head).includes(receipt)) return { outcome: 'stored' };
      if (attempt >= mostAttempts) throw failure;
      // GitHub answers a refused `updateRefs` as it does an outage, so only the branch shows what happened. A read just
      // after another's write may still give the old head, so an error that names a race counts too.
      if (head?.commit !== before?.commit || isLostRace(failure)) {
        if (housekeeping) return { outcome: 'unchanged' };
      } else if (compacts && before) {
        mayForce = false;
        this.caveats.note(
          `The history of ${stateBranch} could not be replaced, so the branch grows. ${failure.problem} If a rule forbids force pushes, exempt the branch from it.`,
        );
      } else if (failure.kind !== 'unavailable' || ++outages > mostOutages) throw failure;
    }
  }

  /** Returns a failure that another attempt may get past. */
  async #write(head: BranchHead | undefined, edit: BranchEdit, compacts: boolean): Promise<ApiFailure | undefined> {
    try {
      if (!head) await createStateBranch(this.github, edit);
      else if (compacts) await replaceHistory(this.github, head, edit);
      else this.#leftByLastUpdate = await appendCommit(this.github, head, edit);
      for (const { text } of edit.write) this.#blobs.set(blobOf(text), Buffer.from(text));
      return undefined;
    } catch (error) {
      if (error instanceof BranchNameClash) throw error;
      if (isApiFailure(error, 'rejected', 'unavailable', 'not-found')) return error;
      throw error;
    }
  }

  #editFor(change: StateChange, files: ReadonlyMap<string, BranchFile>, receipts: string[]): BranchEdit {
    const write = [];
    const remove = removalsOf(change).flatMap((path) => files.get(path)?.path ?? []);
    for (const [path, content] of change.write) {
      const [old, file] = [files.get(path), onBranch(this.folder, path, content)];
      if (old?.path !== file.path || old.blob !== blobOf(file.text)) write.push(file);
      if (old && old.path !== file.path) remove.push(old.path);
    }
    return {
      // Other services build every branch that is pushed. Cloudflare Pages sees the mark only at the start.
      headline: `[skip ci] ${shorten(change.summary.replace(/\s+/g, ' '), 100)}`,
      body: `Receipts: ${receipts.slice(0, receiptsKept).join(' ')}`,
      write,
      remove,
    };
  }

  async #readHead(wanted?: string[]): Promise<BranchHead | undefined> {
    const { head, blobs } = await readHead(this.github, this.folder, wanted);
    for (const [blob, content] of blobs) this.#blobs.set(blob, content);
    return head;
  }

  async #readBlobs(blobs: string[]): Promise<ReadonlyMap<string, Buffer>> {
    await this.#readFromClone(blobs.filter((blob) => !this.#blobs.has(blob)));
    const unread = uniq(blobs).filter((blob) => !this.#blobs.has(blob));
    for await (const contents of readFileContents(this.github, unread)) {
      for (const [blob, content] of contents) this.#blobs.set(blob, content);
    }
    // A listed file must never pass for one that is not stored, or a plan would overwrite it.
    if (unread.some((blob) => !this.#blobs.has(blob))) throw new ApiFailure('unavailable', 'GitHub withheld a file');
    return this.#blobs;
  }

  /** A partial clone would fetch what it lacks, and a replaced or damaged object must not pass for the stored one. */
  async #readFromClone(blobs: string[]): Promise<void> {
    try {
      if (!this.clone || blobs.length === 0 || (await promisorRemote(this.clone)) !== undefined) return;
      for (const [blob, content] of await readBlobs(this.clone, blobs))
        if (blobOf(content.toString()) === blob) this.#blobs.set(blob, content);
    } catch (error) {
      if (!(error instanceof GitFailure)) throw error;
    }
  }

  #noteUnread(error: unknown): void {
    if (!isApiFailure(error)) throw error;
    this.caveats.leftOut(`What is stored on the branch ${stateBranch} could not be read. ${error.message}`);
  }
}

/**
 * The wait is measured in attempts, so that it suits the size of the change and GitHub's speed. A lost race usually
 * means a whole matrix of writers, and each short wait would cost all of them another round of requests.
 */
function waitMs(attemptMs: number, attempt: number, isRace: boolean): number {
  const attempts = isRace ? 4 * 3 ** attempt : 2 ** attempt;
  return Math.random() * Math.min(attemptMs * attempts, longestWaitMs);
}

function receiptsOf(head: BranchHead | undefined): string[] {
  return /^Receipts: ([\da-f ]+)$/m.exec(head?.message ?? '')?.[1]?.split(' ') ?? [];
}

function explain({ kind, problem, message }: ApiFailure): string {
  if (kind === 'permission') {
    return `${problem} The token needs \`contents: write\`, which a pull request from a fork never has.`;
  }
  return /rule|protect|pull request/i.test(problem)
    ? `${problem} Exempt ${stateBranch} from the repository's branch rules.`
    : message;
}
