import { expect, test } from '@jest/globals';
import { Caveats } from '../../../src/core/caveats.js';
import { githubForge } from '../../../src/sources/forge/github-forge.js';
import { noCache, type Cache } from '../../../src/state/cache.js';
import { MemoryCache } from '../../../src/state/memory-cache.js';
import { clientFor } from '../../support/client.js';
import { timestamp } from '../../support/github/objects.js';
import { GitHubStandIn } from '../../support/github/stand-in.js';
import { TempRepo } from '../../support/temp-repo.js';

/** 250 pull requests that were all last updated in the same second, and are cached. */
async function cachedPulls(updatedAt?: string) {
  const repo = TempRepo.create();
  repo.commit('Start', { a: '1' });
  const mergeSha = repo.commit('Go on', { a: '2' });
  const github = await GitHubStandIn.start(repo);
  const pulls = github.addMergedPullRequests(
    Array.from({ length: 250 }, (_, index) => ({ mergeSha, ...(index < 3 && { labels: ['bug'], milestone: 'M1' }) })),
  );
  if (updatedAt) for (const pull of pulls) pull.updatedAt = updatedAt;
  const read = async (cache: Cache) => {
    const [before, caveats] = [github.requests.length, new Caveats()];
    const merged = await githubForge(clientFor(github), caveats, cache).mergedPullRequests();
    const pages = github.requests.slice(before).filter(({ graphql }) => graphql?.includes('[MERGED]')).length;
    return { merged, caveats, pages };
  };
  const cache = new MemoryCache();
  await read(cache);
  /** Holds a warm reading to a cold one. */
  const warm = async () => {
    const [withCache, without] = [await read(cache), await read(noCache)];
    expect({ ...withCache, pages: 0 }).toEqual({ ...without, pages: 0 });
    return withCache;
  };
  return { repo, github, pulls, mergeSha, cache, read, warm };
}

test('with nothing new, it reads one page and leaves the cache as it is', async () => {
  const { cache, read, warm } = await cachedPulls();
  const restored = new MemoryCache(cache.entriesWithin(Infinity));
  await read(restored);
  expect(restored.isChanged).toBe(false);
  expect(await warm()).toMatchObject({ pages: 1, merged: { length: 250 } });
});

test('sees edits of old pull requests, new merges and a force push', async () => {
  const { repo, github, pulls, warm } = await cachedPulls();
  repo.git('commit', '--quiet', '--amend', '--message', 'Go on, rewritten');
  github.push({ force: true });
  github.addMergedPullRequests([{ mergeSha: repo.commit('More', { a: '3' }) }]);
  github.updatePullRequest(pulls[0], { title: 'fix: retitled', labels: ['regression'], milestone: 'M2' });
  const { merged, pages } = await warm();
  expect([pages, merged.length]).toEqual([1, 251]);
  expect(merged.at(-1)).toMatchObject({ title: 'fix: retitled', labels: ['regression'], milestone: 2 });
});

test('sees an edit in the same second as the last reading, behind a page of ties', async () => {
  const { pulls, warm } = await cachedPulls(timestamp());
  pulls[0].title = 'Edited within the second';
  expect((await warm()).merged.at(-1)?.title).toBe('Edited within the second');
});

test('sees an edit that is made while it reads', async () => {
  const { github, pulls, read, cache, warm } = await cachedPulls();
  for (const pull of pulls.slice(100)) github.updatePullRequest(pull, { labels: ['bulk'] });
  github.faults.before({ graphql: '[MERGED]', nth: 2 }, () => github.updatePullRequest(pulls[0], { title: 'Late' }));
  await read(cache);
  expect((await warm()).merged.at(-1)?.title).toBe('Late');
});

test('sees labels and milestones that are renamed or deleted, which updates no pull request', async () => {
  const { github, pulls, warm } = await cachedPulls();
  github.repository.renameLabel('bug', 'defect');
  expect((await warm()).merged.at(-1)).toMatchObject({ labels: ['defect'], milestone: 1 });
  github.repository.renameLabel('defect');
  github.repository.milestones.length = 0;
  for (const pull of pulls) pull.milestone = null;
  const { merged, pages } = await warm();
  expect([pages, merged.at(-1)]).toMatchObject([1, { labels: [], milestone: undefined }]);
});

test('reads all again when the count is off', async () => {
  const { pulls, warm } = await cachedPulls();
  pulls[5].state = 'closed';
  expect(await warm()).toMatchObject({ pages: 4, merged: { length: 249 } });
});

test('keeps labels and milestones where the repository has more than a page of each', async () => {
  const { github, warm } = await cachedPulls();
  for (let index = 0; index < 100; index++) {
    github.repository.labels.set(`area ${index}`, null);
    github.milestone(`Sprint ${index}`);
  }
  github.repository.milestones.reverse();
  expect((await warm()).merged.at(-1)).toMatchObject({ labels: ['bug'], milestone: 1 });
});

test('reads smaller pages where GitHub finds them too heavy', async () => {
  const { github, warm } = await cachedPulls();
  github.faults.status({ graphql: 'UPDATED_AT' }, 502);
  expect(await warm()).toMatchObject({ pages: 2, merged: { length: 250 } });
});

test('gives nothing from the cache to a token that may not read pull requests', async () => {
  const { github, warm } = await cachedPulls();
  github.permissions = { contents: 'read' };
  expect((await warm()).merged).toEqual([]);
});

test('caches nothing of a reading that broke off', async () => {
  const { github, read } = await cachedPulls();
  const cache = new MemoryCache();
  github.faults.status({ graphql: '[MERGED]', nth: 2 }, 403);
  expect((await read(cache)).merged).toHaveLength(100);
  expect(cache.isChanged).toBe(false);
});
