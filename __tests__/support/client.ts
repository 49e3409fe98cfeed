import { GitHub } from '../../src/github/client.js';
import type { GitHubStandIn } from './github/stand-in.js';
import { silentLog } from './silent-log.js';

/** Hindsight's own client, pointed at a stand-in. */
export function clientFor(github: GitHubStandIn, budget?: number) {
  const { token, serverUrl, apiUrl, graphqlUrl, owner, name: repo } = github;
  return new GitHub({ token, serverUrl, apiUrl, graphqlUrl, owner, repo }, silentLog, budget);
}
