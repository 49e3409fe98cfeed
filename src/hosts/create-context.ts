import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { memoize } from 'es-toolkit';
import type { Change, Context } from '../project/context.js';
import { UsageError } from '../core/errors.js';
import { commitTree } from '../sources/files/file-tree.js';
import type { PullRequest } from '../sources/forge/forge.js';
import type { FileChange, History } from '../sources/history/history.js';
import type { HistorySources } from '../sources/history/open-history.js';

export type Bases = Pick<Change, 'base' | 'baseTip'>;

export interface ChangeEnds extends Bases {
  head: string;
  pullRequest?: PullRequest;
}

/** The context's access to history, which both hosts give in the same way. */
export function historyAccess(
  sources: HistorySources,
  head: string | undefined,
): Pick<Context, 'history' | 'repository'> {
  // With no head, both sources throw before it is needed.
  return {
    history: async () => ({ history: await sources.history(), head: head ?? '' }),
    repository: async () => ({ ...(await sources.repository()), head: head ?? '' }),
  };
}

export async function findMergeBase(snapshots: History, baseName: string, head: string): Promise<Bases> {
  const remedy = 'Check the name, and fetch it and its history (`git fetch --unshallow`, or `fetch-depth: 0`).';
  const base = await snapshots.resolve(baseName);
  if (base === undefined) throw new UsageError(`The base "${baseName}" is not a commit, branch or tag here.`, remedy);
  const mergeBase = await snapshots.mergeBase(base, head);
  if (mergeBase === undefined) throw new UsageError(`The base "${baseName}" shares no history with the head.`, remedy);
  return { base: mergeBase, baseTip: base };
}

export function createChange(
  sources: HistorySources,
  { base, baseTip, head, pullRequest }: ChangeEnds,
  changedFiles?: () => Promise<FileChange[]>,
): Change {
  return {
    base,
    baseTip,
    head,
    pullRequest,
    baseFiles: commitTree(sources.snapshots, base),
    changedFiles: memoize(
      changedFiles ?? (async () => (await sources.snapshots()).diff(base, head, { countLines: true })),
    ),
    commits: memoize(async () => (await sources.history()).commits(head, base)),
  };
}

/** An environment for the user's commands, without the tokens or anything that holds one. */
export function withoutTokens(environment: NodeJS.ProcessEnv, token: string | undefined): NodeJS.ProcessEnv {
  // The files of GITHUB_ENV and the like would let a command steer this step's outputs and the later steps.
  const withheld =
    /^(INPUT_|ACTIONS_(RUNTIME|ID_TOKEN|CACHE|RESULTS)_|(GITHUB|GH)_TOKEN$|GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$)/i;
  return Object.fromEntries(
    Object.entries(environment).filter(([name, value]) => !withheld.test(name) && !(token && value?.includes(token))),
  );
}

export function newFolderIn(parent: string): string {
  return mkdtempSync(join(parent, 'hindsight-'));
}
