import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { WorkflowEvent } from './events.js';
import { runGit } from './github/objects.js';
import { basicAuthorization } from './github/smart-http.js';
import type { GitHubStandIn } from './github/stand-in.js';
import { scratchFolder } from './scratch.js';

export interface CheckoutOptions {
  /** `fetch-depth: 0`. */
  full: boolean;
  /** The token to leave for later git commands, as `persist-credentials` does. */
  token?: string;
  runnerTemp: string;
}

/** Makes the workspace that actions/checkout would make for this event. */
export function checkOut(github: GitHubStandIn, { sha, ref }: WorkflowEvent, options: CheckoutOptions) {
  const workspace = scratchFolder();
  const git = (...args: string[]) => runGit(workspace, args);
  const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
  const tracking = branch ? `refs/remotes/origin/${branch}` : ref.replace('refs/pull/', 'refs/remotes/pull/');
  const source = pathToFileURL(github.remote.publish()).href;
  const fetch = (...args: string[]) => git('fetch', '--quiet', '--no-tags', '--no-auto-gc', source, ...args);

  git('init', '--quiet', '--template=');
  if (options.full) fetch('+refs/heads/*:refs/remotes/origin/*', '+refs/tags/*:refs/tags/*');
  const isFetched = ref.startsWith('refs/tags/') || (branch !== undefined && github.remote.head(branch) === sha);
  if (!options.full) fetch('--depth=1', `+${sha}:${tracking}`);
  else if (!isFetched) fetch(`+${sha}:${tracking}`);
  git('checkout', '--quiet', '--force', ...(branch ? ['-B', branch] : ['--detach']), sha);

  const config = [
    '[gc]\n\tauto = 0',
    `[remote "origin"]\n\turl = ${github.repository.htmlUrl}\n\tfetch = +refs/heads/*:refs/remotes/origin/*`,
  ];
  if (options.token) {
    const credentials = join(options.runnerTemp, 'git-credentials.config');
    const header = `AUTHORIZATION: ${basicAuthorization(options.token)}`;
    writeFileSync(credentials, `[http "${github.serverUrl}/"]\n\textraheader = ${header}\n`);
    const gitDir = join(workspace, '.git').replaceAll('\\', '/');
    config.push(`[includeIf "gitdir:${gitDir}"]\n\tpath = ${JSON.stringify(credentials)}`);
  }
  appendFileSync(join(workspace, '.git', 'config'), `${config.join('\n')}\n`);
  return workspace;
}
