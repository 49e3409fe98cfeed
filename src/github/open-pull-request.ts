/* The parts of an open pull request that can change during a step. */
import type { RestEndpointMethodTypes } from '@octokit/rest';
import { memoize } from 'es-toolkit';
import type { Connection, GitHub } from './client.js';

type Reviews = RestEndpointMethodTypes['pulls']['listReviews']['response']['data'];

interface LastRead {
  head?: string;
  reviews?: Reviews;
}

/** A step has a client that reads and one that publishes, on one connection. */
const readingsOn = memoize<(connection: Connection) => (pullRequest: number) => LastRead>(() =>
  memoize<(pullRequest: number) => LastRead>(() => ({})),
);

/** What this step has been told so far, if it has asked. */
export function lastRead({ connection }: GitHub, pullRequest: number): LastRead {
  return readingsOn(connection)(pullRequest);
}

export async function readPullHead(github: GitHub, pullRequest: number): Promise<string> {
  const { data } = await github.rest.pulls.get({ ...github.repo, pull_number: pullRequest });
  return (lastRead(github, pullRequest).head = data.head.sha);
}

export async function readReviews(github: GitHub, pullRequest: number): Promise<Reviews> {
  const query = { ...github.repo, pull_number: pullRequest, per_page: 100 };
  return (lastRead(github, pullRequest).reviews = await github.paginate(github.rest.pulls.listReviews, query));
}
