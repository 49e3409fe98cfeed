import { beforeAll, describe, expect, test } from '@jest/globals';
import { zeroSha } from './github/objects.js';
import { plainClient } from './github/plain-client.js';
import { GitHubStandIn } from './github/stand-in.js';
import { TempRepo } from './temp-repo.js';

let repo, github, api;

beforeAll(async () => {
  repo = TempRepo.create();
  repo.commitAll([{ message: 'first', files: { 'docs/a.md': 'é\n', bin: '\0', large: 'x'.repeat(600_000) } }]);
  repo.git('tag', '--annotate', '--message=inner', 'inner');
  repo.git('tag', '--annotate', '--message=outer', 'outer', 'inner');
  repo.commitAll(Array.from({ length: 250 }, (_, index) => `Change ${index} (#${index + 1})`));
  github = await GitHubStandIn.start(repo);
  const squashes = github.remote.log().slice(0, -1).reverse();
  github.addMergedPullRequests(
    squashes.map(({ sha }, index) => ({ mergeSha: sha, commits: ['feat', 'fix'], milestone: `v${index % 2}` })),
  );
  api = plainClient(github);
});

const history = (args, fields) => `object(expression: "HEAD") { ... on Commit { history(${args}) { ${fields} } } }`;
const errorTypes = ({ errors }) => errors?.map(({ type }) => type);

describe('queries', () => {
  test('history pages in the order of git log, each commit with its pull request', async () => {
    const fields =
      'pageInfo { hasNextPage endCursor } nodes { oid associatedPullRequests(first: 5) { nodes { title } } }';
    const nodes = [];
    for (let page = { hasNextPage: true, endCursor: null }; page.hasNextPage;) {
      const { data } = await api.query(history(`first: 100, after: ${JSON.stringify(page.endCursor)}`, fields));
      expect(data.rateLimit.cost).toBe(1);
      nodes.push(...data.repository.object.history.nodes);
      page = data.repository.object.history.pageInfo;
    }
    expect(nodes.map(({ oid }) => oid)).toEqual(repo.git('rev-list', 'HEAD').split('\n'));
    expect(nodes[0].associatedPullRequests.nodes).toEqual([{ title: 'Change 249' }]);
  });

  test('history is filtered by path and date', async () => {
    const count = async (args) =>
      (await api.query(history(args, 'totalCount'))).data.repository.object.history.totalCount;
    expect(await count('path: "docs"')).toBe(1);
    expect(await count(`since: "${github.remote.log()[2].committer.date}"`)).toBe(3);
  });

  test('pull requests carry their own commits, and milestones count them', async () => {
    const { data } = await api.query(`
      pullRequests(states: [MERGED], first: 1, orderBy: { field: UPDATED_AT, direction: DESC }) {
        nodes { number mergeCommit { oid } commits(first: 9) { nodes { commit { message } } } } }
      milestones(first: 9, states: [OPEN]) { nodes { title pullRequests(states: [MERGED]) { totalCount } } }`);
    const commits = { nodes: [{ commit: { message: 'feat' } }, { commit: { message: 'fix' } }] };
    expect(data.repository.pullRequests.nodes).toEqual([{ number: 250, mergeCommit: { oid: repo.head }, commits }]);
    expect(data.repository.milestones.nodes[1]).toEqual({ title: 'v1', pullRequests: { totalCount: 125 } });
  });

  test("only a reviewer's latest opinion stands", async () => {
    const reviews = ['CHANGES_REQUESTED', 'APPROVED', 'COMMENTED'].map((state) => ({ author: 'lee', state }));
    github.updatePullRequest(github.pullRequests[0], { reviews });
    const { data } = await api.query(
      'pullRequest(number: 1) { latestOpinionatedReviews(first: 9) { nodes { state } } }',
    );
    expect(data.repository.pullRequest.latestOpinionatedReviews.nodes).toEqual([{ state: 'APPROVED' }]);
  });

  test('blobs, trees and nested tags resolve under aliases', async () => {
    const blob = (path) => `object(expression: "main:${path}") { ... on Blob { text isBinary isTruncated byteSize } }`;
    const { data } = await api.query(`a: ${blob('docs/a.md')} b: ${blob('bin')} c: ${blob('large')} d: ${blob('none')}
      e: object(expression: "main~1:docs") { ... on Tree { entries { name type } } }
      refs(refPrefix: "refs/tags/", last: 1) {
        nodes { name target { ... on Tag { target { ... on Tag { target { __typename } } } } } } }`);
    expect(data.repository).toMatchObject({
      a: { text: 'é\n', byteSize: 3, isTruncated: false },
      b: { text: null, isBinary: true },
      c: { isTruncated: true, byteSize: 600_000 },
      d: null,
      e: { entries: [{ name: 'a.md', type: 'blob' }] },
      refs: { nodes: [{ name: 'outer', target: { target: { target: { __typename: 'Commit' } } } }] },
    });
  });

  test('labels under five pull requests for each of 100 commits cost 6 points', async () => {
    const fields = 'nodes { associatedPullRequests(first: 5) { nodes { labels(first: 9) { nodes { name } } } } }';
    expect((await api.query(history('first: 100', fields))).data.rateLimit.cost).toBe(6);
  });

  const tooMany = 'nodes { associatedPullRequests(first: 100) { nodes { labels(first: 50) { nodes { name } } } } }';
  test.each([
    ['MISSING_PAGINATION_BOUNDARIES', 'pullRequests { nodes { number } }'],
    ['EXCESSIVE_PAGINATION', 'pullRequests(first: 101) { nodes { number } }'],
    ['INVALID_PAGINATION', 'pullRequests(first: 0) { nodes { number } }'],
    ['MAX_NODE_LIMIT_EXCEEDED', history('first: 100', tooMany)],
    ['NOT_FOUND', 'pullRequest(number: 999) { number }'],
  ])('%s is reported', async (type, fields) => {
    expect(errorTypes(await api.query(fields))).toEqual([type]);
  });

  test("a field outside GitHub's schema is an error, and one that the stand-in lacks is a defect", async () => {
    expect((await api.query('nonsense')).errors[0].message).toContain('Cannot query field "nonsense"');
    expect(github.defects).toEqual([]);
    await api.query('description');
    expect(String(github.defects.pop())).toContain('no resolver for Repository.description');
  });
});

describe('mutations', () => {
  const commit = (branchName, expectedHeadOid, path, client = api) =>
    client.graphql(
      'mutation ($input: CreateCommitOnBranchInput!) { createCommitOnBranch(input: $input) { commit { oid } } }',
      {
        input: {
          branch: { repositoryNameWithOwner: 'acme/shop', branchName },
          expectedHeadOid,
          message: { headline: 'Add', body: 'Why' },
          fileChanges: { additions: [{ path, contents: 'eA==' }] },
        },
      },
    );
  const update = (...refUpdates) =>
    api.graphql('mutation ($input: UpdateRefsInput!) { updateRefs(input: $input) { clientMutationId } }', {
      input: { repositoryId: github.repository.nodeId, refUpdates },
    });

  test('of 20 writers from one head, one wins', async () => {
    const head = github.remote.commit('race', 'start');
    const replies = await Promise.all(Array.from({ length: 20 }, (_, index) => commit('race', head, `f${index}`)));
    expect(replies.flatMap((reply) => errorTypes(reply) ?? [])).toEqual(Array(19).fill('STALE_DATA'));
    expect(Object.values(github.remote.files('race'))).toEqual(['x']);
    expect(github.remote.log('race')[0]).toMatchObject({
      message: 'Add\n\nWhy',
      author: { name: 'github-actions[bot]' },
    });
  });

  test('protection and a read-only token each refuse in their own way', async () => {
    const head = github.remote.commit('guarded', 'start');
    const reader = plainClient(github, github.readOnlyToken);
    expect((await commit('guarded', head, 'f', reader)).errors).toMatchObject([
      { type: 'FORBIDDEN', message: 'Resource not accessible by integration' },
    ]);
    github.protect('guarded', 'classic');
    expect(errorTypes(await commit('guarded', head, 'f'))).toEqual(['BRANCH_PROTECTION_RULE_VIOLATION']);
    github.protect('guarded', 'ruleset');
    expect((await commit('guarded', head, 'f')).errors[0].message).toMatch(/repository rule violations/i);
    expect(github.remote.head('guarded')).toBe(head);
  });

  test('updateRefs compares, needs force to rewrite, and changes all refs or none', async () => {
    const beforeOid = github.remote.commit('state', 'start');
    const rewrite = { name: 'refs/heads/state', afterOid: repo.head };
    const create = { name: 'refs/heads/new', beforeOid: zeroSha, afterOid: repo.head };
    expect((await update(create, { ...rewrite, beforeOid: repo.head, force: true })).errors).toHaveLength(1);
    expect((await update(create, { ...rewrite, beforeOid })).errors).toHaveLength(1);
    expect([github.remote.head('state'), github.remote.head('new')]).toEqual([beforeOid, undefined]);
    expect((await update(create, { ...rewrite, beforeOid, force: true })).errors).toBeUndefined();
    expect([github.remote.head('state'), github.remote.head('new')]).toEqual([repo.head, repo.head]);
  });
});
