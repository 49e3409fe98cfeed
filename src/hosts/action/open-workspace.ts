import { existsSync, realpathSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { memoize } from 'es-toolkit';
import type { Audit } from '../../audits/audit.js';
import { Caveats } from '../../core/caveats.js';
import type { Context } from '../../project/context.js';
import type { Config } from '../../config/config.js';
import { HistoryUnavailable, UsageError } from '../../core/errors.js';
import { GitHub } from '../../github/client.js';
import { endpointsFrom } from '../../github/endpoints.js';
import { isInside, projectPath } from '../../sources/files/containment.js';
import { commitTree } from '../../sources/files/file-tree.js';
import { workTree } from '../../sources/files/work-tree.js';
import { githubForge } from '../../sources/forge/github-forge.js';
import { cacheSubfolder, findCheckout, signIn, type Checkout } from '../../sources/git/checkout.js';
import { withGitSetting } from '../../sources/git/environment.js';
import { openHistory } from '../../sources/history/open-history.js';
import { branchStore, storedPrefixes } from '../../state/branch-store.js';
import { withSharedSnapshot } from '../../state/snapshots.js';
import type { StateStore } from '../../state/state-store.js';
import { noStore, readOnlyStore } from '../../state/unwritable-stores.js';
import { createChange, historyAccess, newFolderIn, withoutTokens } from '../create-context.js';
import { stepCache, type StepCache } from './cache/step-cache.js';
import { describeRun } from './describe-run.js';
import { findBase } from './find-base.js';
import { loadConfig } from './load-config.js';
import type { Step } from './step.js';

export interface Workspace {
  context: Context;
  config: Config;
  cache: StepCache;
}

interface FoundProject {
  root: string;
  prefix: string;
  checkout: Checkout | HistoryUnavailable;
}

export async function openWorkspace(step: Step, audits: readonly Audit[], identity: string[]): Promise<Workspace> {
  const { runner, inputs, trigger, log } = step;
  const project = await findProject(step);
  const { root, prefix } = project;
  const checkout = project.checkout instanceof HistoryUnavailable ? undefined : project.checkout;
  const onDisk = workTree(existsSync(root) ? root : runner.workspace, checkout);

  const { head, bases, pullRequest } = trigger;
  const caveats = new Caveats();
  const newTemporaryFolder = (): string => newFolderIn(runner.temporaryFolder);
  const copyFolder = memoize(newTemporaryFolder);
  const baseSources = { checkout, github: step.github, copyFolder: inputs.history === 'api' ? undefined : copyFolder };
  const start = bases.length > 0 ? await findBase(bases, head, baseSources) : undefined;
  const config = await loadConfig(step, { root, prefix, onDisk, ...baseSources }, audits, start);
  const github =
    step.github && new GitHub(step.github.connection, log, inputs['request-budget'] ?? config.requestBudget);
  const sources = openHistory({
    choice: inputs.history,
    checkout: project.checkout,
    prefix,
    wanted: start && start.baseTip !== start.base ? [head, start.baseTip] : [head],
    github,
    newTemporaryFolder: copyFolder,
    caveats,
    log,
  });

  const run = await describeRun(step, checkout);
  const cache = stepCache(step, run, [encodeURIComponent(prefix), ...(await cacheSubfolder(checkout))], identity);

  const context: Context = {
    root,
    prefix,
    files: checkout?.head === head || (!checkout && !github) ? onDisk : commitTree(sources.snapshots, head),
    workTree: onDisk,
    change: start && createChange(sources, { ...start, head, pullRequest }),
    milestone: trigger.milestone,
    ...historyAccess(sources, head),
    repositoryUrl: `${endpointsFrom(process.env).serverUrl}/${runner.owner}/${runner.repo}`,
    forge: github && githubForge(github, caveats, cache),
    state: memoize(() => {
      const store = openState(step, prefix, caveats, checkout);
      // One audit may run tests between two readings, and then needs what other jobs have stored meanwhile.
      return Promise.resolve(audits.length > 1 ? withSharedSnapshot(store) : store);
    }),
    innerStates: async () => {
      const stored = step.github ? await storedPrefixes(step.github) : [];
      const inner = stored.filter((other) => other !== prefix && other.startsWith(prefix));
      return new Map(inner.map((other) => [other.slice(prefix.length, -1), openState(step, other, caveats, checkout)]));
    },
    failureText: inputs['failure-text'] ?? config.failureText,
    commitRules: config.commitRules,
    cache,
    run,
    write: inputs['commit-report'] === 'true',
    unattended: runner.eventName !== 'workflow_dispatch',
    commandsRefused:
      trigger.trustedCommit === undefined
        ? undefined
        : `Commands do not run on \`${runner.eventName}\`, where the change's code could reach the token and the secrets.`,
    commandEnvironment: withoutTokens(process.env, inputs.token),
    outputFolder: memoize(newTemporaryFolder),
    readInput: () => Promise.resolve(Buffer.alloc(0)),
    log,
    caveats,
  };
  return { context, config, cache };
}

async function findProject({ runner: { workspace }, inputs, github }: Step): Promise<FoundProject> {
  const workingDirectory = inputs['working-directory'];
  const folder = projectPath(workspace, workingDirectory);
  const root = resolve(workspace, folder);
  // In a container the checkout belongs to another user, and git would refuse it.
  const checkout = await findCheckout(
    existsSync(root) ? root : workspace,
    withGitSetting(process.env, 'safe.directory', '*'),
  );
  if (
    checkout instanceof HistoryUnavailable ||
    !isInside(realpathSync(workspace), realpathSync(checkout.git.directory))
  ) {
    const absent = new HistoryUnavailable(
      'The workspace holds no checkout.',
      'Run actions/checkout first, or give the `token` input.',
    );
    return { root, prefix: posix.join('/', folder, '/').slice(1), checkout: absent };
  }
  if (!existsSync(root))
    throw new UsageError(`The working-directory ${workingDirectory} does not exist.`, 'Check the path.');
  return { root, prefix: checkout.prefix, checkout: github ? await signIn(checkout, github.connection) : checkout };
}

function openState(
  { github, inputs, trigger }: Step,
  prefix: string,
  caveats: Caveats,
  checkout: Checkout | undefined,
): StateStore {
  if (!github) return noStore('Without the `token` input, no state is read or stored.', caveats);
  const store = branchStore(github, prefix, caveats, checkout?.git);
  if (trigger.fromFork) return readOnlyStore(store, 'Nothing from a fork is stored.');
  return inputs['dry-run'] ? readOnlyStore(store, 'This is a dry run.') : store;
}
