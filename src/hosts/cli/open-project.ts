import { rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { memoize } from 'es-toolkit';
import type { Audit } from '../../audits/audit.js';
import { catalog, loadAudits } from '../../audits/catalog.js';
import type { Change, Context } from '../../project/context.js';
import { parseConfig, type Config } from '../../config/config.js';
import type { FailureTextMode } from '../../core/failure-text.js';
import { Caveats, type Log } from '../../core/log.js';
import { HistoryUnavailable, UsageError } from '../../core/errors.js';
import { endpointsFrom } from '../../github/endpoints.js';
import type { LinkBase } from '../../report/links.js';
import { cleanUpOnExit } from '../../sources/commands/on-exit.js';
import { workTree } from '../../sources/files/work-tree.js';
import { githubForge } from '../../sources/forge/github-forge.js';
import { findCheckout, type Checkout } from '../../sources/git/checkout.js';
import { GitHistory } from '../../sources/history/git-history.js';
import type { FileChange } from '../../sources/history/history.js';
import { openHistory, type HistorySources } from '../../sources/history/open-history.js';
import { folderCache, noCache } from '../../state/cache.js';
import { overFetchedBranch } from '../../state/fetched-branch.js';
import { folderStore } from '../../state/folder-store.js';
import { createChange, findMergeBase, historyAccess, newFolderIn, withoutTokens } from '../create-context.js';
import { findConfig, readNamedConfig } from '../find-config.js';
import { localRun, remoteRepository } from './clone-facts.js';

export interface Place {
  repo?: string;
  config?: string;
  state?: string;
  base?: string;
  failureText?: FailureTextMode;
}

export interface Invocation {
  context: Context;
  config: Config;
  links: Omit<LinkBase, 'files'>;
}

/** Finds the repository, its config and its remote, and gives what a command needs to run there. */
export async function openProject(place: Place, audits: readonly Audit[], log: Log): Promise<Invocation> {
  const root = projectFolder(place);
  const found = await findCheckout(root);
  const checkout = found instanceof HistoryUnavailable ? undefined : found;
  const prefix = checkout?.prefix ?? '';
  const files = workTree(root, checkout);
  const endpoints = endpointsFrom(process.env);
  const [remote, configFile] = await Promise.all([
    checkout && remoteRepository(checkout, endpoints.serverUrl),
    place.config === undefined
      ? findConfig(undefined, prefix, async (path) => (await files.read([path])).get(path))
      : readNamedConfig(place.config, root),
  ]);
  // A mistake in another audit's section is reported too.
  const configured = await loadAudits(catalog.filter(({ name }) => configFile?.text.includes(name)));
  const config = parseConfig(configFile, [...audits, ...configured]);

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
  const wanted = checkout?.head === undefined ? [] : [checkout.head];
  const sources = openHistory({
    choice: 'auto',
    checkout: found,
    prefix,
    wanted,
    github,
    newTemporaryFolder,
    caveats,
    log,
  });
  const change = place.base === undefined ? undefined : await changeSince(place.base, found, sources);
  const home = checkout && join(checkout.gitDirectory, 'hindsight', encodeURIComponent(prefix) || 'root');

  const context: Context = {
    root,
    prefix,
    files,
    workTree: files,
    change,
    milestone: undefined,
    ...historyAccess(sources, checkout?.head),
    repositoryUrl: remote && `${endpoints.serverUrl}/${remote.owner}/${remote.repo}`,
    forge: github && githubForge(github, caveats),
    state: memoize(async () => {
      const store = folderStore(stateFolder(place.state, home));
      return checkout ? overFetchedBranch(store, checkout) : store;
    }),
    failureText: place.failureText ?? config.failureText,
    commitRules: config.commitRules,
    cache: home === undefined ? noCache : folderCache(join(home, 'cache')),
    run: await localRun(checkout, change?.baseTip),
    unattended: false,
    commandsRefused: undefined,
    commandEnvironment: withoutTokens(process.env, token),
    outputFolder: memoize(() => newFolderIn(tmpdir())),
    readInput: () => buffer(process.stdin),
    log,
    caveats,
  };
  return {
    context,
    config,
    links: { prefix, repositoryUrl: context.repositoryUrl },
  };
}

export function projectFolder(place: Place): string {
  const root = resolve(place.repo ?? '.');
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`${root} is not a folder.`, 'Give --repo the folder of a git repository.');
  }
  return root;
}

function stateFolder(named: string | undefined, home: string | undefined): string {
  if (named !== undefined) return resolve(named);
  if (home !== undefined) return join(home, 'state');
  throw new UsageError(
    'Outside a git repository there is no usual place for stored state.',
    'Name a folder with --state.',
  );
}

async function changeSince(
  baseName: string,
  checkout: Checkout | HistoryUnavailable,
  sources: HistorySources,
): Promise<Change> {
  if (checkout instanceof HistoryUnavailable) throw checkout;
  if (checkout.head === undefined)
    throw new UsageError('The repository has no commits to compare.', 'Leave out --base.');
  const { base, baseTip } = await findMergeBase(new GitHistory(checkout), baseName, checkout.head);
  return createChange(sources, { base, baseTip, head: checkout.head }, () => changesInWorkTree(checkout, base));
}

async function changesInWorkTree(checkout: Checkout, base: string): Promise<FileChange[]> {
  const { git, prefix } = checkout;
  const [tracked, untracked] = await Promise.all([
    new GitHistory(checkout).diff(base, undefined, { countLines: true }),
    git.records(['ls-files', '-z', '--others', '--exclude-standard', '--', prefix || '.'], '\0'),
  ]);
  return [...tracked, ...untracked.map((path): FileChange => ({ path: path.slice(prefix.length), status: 'added' }))];
}

function newTemporaryFolder(): string {
  const folder = newFolderIn(tmpdir());
  cleanUpOnExit(
    () => {
      rmSync(folder, { recursive: true, force: true });
    },
    { last: true },
  );
  return folder;
}
