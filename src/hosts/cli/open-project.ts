import { statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { memoize } from 'es-toolkit';
import type { Audit } from '../../audits/audit.js';
import { Caveats } from '../../core/caveats.js';
import type { Context } from '../../project/context.js';
import type { Config } from '../../config/config.js';
import type { FailureTextMode } from '../../core/failure-text.js';
import type { Log } from '../../core/log.js';
import { HistoryUnavailable, UsageError } from '../../core/errors.js';
import { endpointsFrom } from '../../github/endpoints.js';
import type { LinkBase } from '../../report/links.js';
import { temporaryFolder } from '../../sources/commands/on-exit.js';
import { workTree } from '../../sources/files/work-tree.js';
import { githubForge } from '../../sources/forge/github-forge.js';
import {
  cacheSubfolder,
  findCheckout,
  RepositoryRefused,
  withEmptyHead,
  type Checkout,
} from '../../sources/git/checkout.js';
import { GitHistory } from '../../sources/history/git-history.js';
import type { FileChange } from '../../sources/history/history.js';
import { openHistory } from '../../sources/history/open-history.js';
import { folderCache, noCache } from '../../state/cache.js';
import { overFetchedBranch } from '../../state/fetched-branch.js';
import { folderStore } from '../../state/folder-store.js';
import {
  createChange,
  findMergeBase,
  historyAccess,
  newFolderIn,
  withoutTokens,
  type ChangeEnds,
} from '../create-context.js';
import { askInTerminal } from './ask.js';
import { localRun, readBranches, remoteRepository } from './clone-facts.js';
import { configOnDisk, loadConfig } from './load-config.js';

export interface ProjectOptions {
  repo?: string;
  config?: string;
  state?: string;
  base?: string;
  /** The reports are to be saved in the project. */
  write?: boolean;
  failureText?: FailureTextMode;
}

export interface OpenedProject {
  context: Context;
  config: Config;
  links: Omit<LinkBase, 'files'>;
}

/** Finds the repository, its config and its remote, and gives what a command needs to run there. */
export async function openProject(place: ProjectOptions, audits: readonly Audit[], log: Log): Promise<OpenedProject> {
  const root = projectFolder(place);
  const opened = await findCheckout(root);
  const isFirstCommit =
    place.base === 'HEAD' && !(opened instanceof HistoryUnavailable) && !opened.head && !opened.bare;
  const found = isFirstCommit ? await withEmptyHead(opened) : opened;
  const base = isFirstCommit && !(found instanceof HistoryUnavailable) ? found.head : place.base;
  const checkout = found instanceof HistoryUnavailable ? undefined : found;
  if (checkout?.bare && place.write)
    throw new UsageError(`${root} is a bare repository, with no work tree to write to.`, 'Leave out --write.');
  const prefix = checkout?.prefix ?? '';
  const files = workTree(root, checkout);
  const endpoints = endpointsFrom(process.env);
  const findingEnds = Promise.resolve(base === undefined ? undefined : endsOfChange(base, found));
  const [ends, config, branches, remote, subfolder] = await Promise.all([
    findingEnds,
    findingEnds.then((change) => loadConfig({ root, files, checkout, named: place.config, change }, audits)),
    readBranches(checkout),
    checkout && remoteRepository(checkout, endpoints.serverUrl),
    cacheSubfolder(checkout),
  ]);

  const token = process.env.GITHUB_TOKEN;
  const github =
    token && remote
      ? new (await import('../../github/client.js')).GitHub(
          { ...endpoints, ...remote, token },
          log,
          config.requestBudget,
        )
      : undefined;
  const caveats = new Caveats();
  if (found instanceof RepositoryRefused) caveats.leftOut(`The repository could not be opened. ${found.message}`);
  const wanted = checkout?.head === undefined ? [] : [checkout.head];
  const sources = openHistory({
    choice: 'auto',
    checkout: found,
    prefix,
    wanted,
    github,
    newTemporaryFolder: () => temporaryFolder('history').folder,
    caveats,
    log,
  });
  const change =
    ends &&
    checkout &&
    createChange(sources, ends, checkout.bare ? undefined : () => changesInWorkTree(checkout, ends.base));
  const ownFolder = checkout && join(checkout.gitDirectory, 'hindsight', encodeURIComponent(prefix) || 'root');
  const cache = ownFolder === undefined ? noCache : folderCache(join(ownFolder, 'cache', ...subfolder));

  const context: Context = {
    root,
    prefix,
    files,
    workTree: files,
    change,
    milestone: undefined,
    ...historyAccess(sources, checkout?.head),
    repositoryUrl: remote && `${endpoints.serverUrl}/${remote.owner}/${remote.repo}`,
    forge: github && githubForge(github, caveats, cache),
    state: memoize(async () => {
      const store = folderStore(stateFolder(place.state, ownFolder, found));
      return checkout ? overFetchedBranch(store, checkout) : store;
    }),
    failureText: place.failureText ?? config.failureText,
    commitRules: config.commitRules,
    cache,
    run: localRun(found, branches, change?.baseTip),
    unattended: false,
    commandsRefused: checkout?.bare ? 'Commands do not run in a bare repository, which has no work tree.' : undefined,
    commandEnvironment: withoutTokens(process.env, token),
    outputFolder: memoize(() => newFolderIn(tmpdir())),
    readInput: () => buffer(process.stdin),
    write: place.write,
    configFile: checkout?.bare ? undefined : () => configOnDisk({ root, files, checkout, named: place.config }),
    ask: process.stdin.isTTY && process.stderr.isTTY ? askInTerminal : undefined,
    log,
    caveats,
  };
  return {
    context,
    config,
    links: {
      prefix,
      repositoryUrl: context.repositoryUrl,
      defaultBranch: branches.defaultBranch?.replace('refs/heads/', ''),
    },
  };
}

export function projectFolder(place: ProjectOptions): string {
  const root = resolve(place.repo ?? '.');
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`${root} is not a folder.`, 'Give --repo the folder of a git repository.');
  }
  return root;
}

function stateFolder(
  named: string | undefined,
  ownFolder: string | undefined,
  found: Checkout | HistoryUnavailable,
): string {
  if (named !== undefined) return resolve(named);
  if (ownFolder !== undefined) return join(ownFolder, 'state');
  if (found instanceof RepositoryRefused) throw found;
  throw new UsageError(
    'Outside a git repository there is no usual place for stored state.',
    'Name a folder with --state.',
  );
}

async function endsOfChange(baseName: string, checkout: Checkout | HistoryUnavailable): Promise<ChangeEnds> {
  if (checkout instanceof HistoryUnavailable) throw checkout;
  if (checkout.head === undefined)
    throw new UsageError('The repository has no commits to compare.', 'Leave out --base.');
  return { ...(await findMergeBase(new GitHistory(checkout), baseName, checkout.head)), head: checkout.head };
}

async function changesInWorkTree(checkout: Checkout, base: string): Promise<FileChange[]> {
  const { git, prefix } = checkout;
  const [tracked, untracked] = await Promise.all([
    new GitHistory(checkout).diff(base, undefined, { countLines: true }),
    git.records(['ls-files', '-z', '--others', '--exclude-standard', '--', prefix || '.'], '\0'),
  ]);
  return [...tracked, ...untracked.map((path): FileChange => ({ path: path.slice(prefix.length), status: 'added' }))];
}
