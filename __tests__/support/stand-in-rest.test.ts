import { beforeAll, describe, expect, test } from '@jest/globals';
import { runGit } from './github/objects.js';
import { plainClient } from './github/plain-client.js';
import { GitHubStandIn } from './github/stand-in.js';
import { TempRepo } from './temp-repo.js';

const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));

async function start(options = {}) {
  const repo = TempRepo.create();
  repo.commitAll([{ message: 'first', files: { 'a.txt': 'one\n', 'docs/b.md': 'b\n', 'docs.md': 'c\n' } }]);
  repo.git('switch', '--quiet', '--create', 'topic');
  repo.commitAll(['feat: one', 'fix: two\n\nBecause.']);
  repo.git('switch', '--quiet', 'main');
  const github = await GitHubStandIn.start(repo, options);
  return { repo, github, api: plainClient(github) };
}

describe('a large pull request', () => {
  let repo, github, api, pull;
  beforeAll(async () => {
    ({ repo, github, api } = await start());
    repo.git('switch', '--quiet', 'topic');
    const files = Object.fromEntries(numbered(3001, (index) => [`many/${index}`, 'x\n']));
    repo.commitAll([...numbered(257, String), { message: 'wide', files }]);
    pull = github.openPullRequest('topic', { labels: ['bug'], milestone: 'v1' });
  });

  test('commits page through Link headers in the order of git log', async () => {
    const shas = [];
    for (let url = `${github.repository.url}/commits?sha=topic&per_page=500`; url;) {
      const { body, headers } = await api.send('GET', url);
      expect(body.length).toBeLessThanOrEqual(100);
      shas.push(...body.map(({ sha }) => sha));
      url = /<([^>]+)>; rel="next"/.exec(headers.get('link'))?.[1];
    }
    expect(shas).toEqual(repo.git('rev-list', 'topic').split('\n'));
    expect((await api.get('/commits?sha=topic&path=many')).body).toHaveLength(1);
  });

  test("a commit's files come 300 a page, and end at 3,000", async () => {
    const page = async (number) => (await api.get(`/commits/${pull.headSha}?page=${number}`)).body.files.length;
    expect([await page(1), await page(10), await page(11)]).toEqual([300, 300, 0]);
  });

  test('compare gives the newest 250 commits unless paged, and 300 files on page 1 only', async () => {
    const { body } = await api.get('/compare/main...topic');
    expect(body).toMatchObject({ status: 'ahead', total_commits: 260 });
    expect([body.commits.length, body.commits.at(-1).sha, body.files.length]).toEqual([250, pull.headSha, 300]);
    const { body: last } = await api.get('/compare/main...topic?per_page=100&page=3');
    expect([last.commits.length, last.files]).toEqual([60, undefined]);
    expect((await api.get('/compare/topic...main')).body.status).toBe('behind');
  });

  test('its own lists stop at 250 commits and 3,000 files, short of its counts', async () => {
    expect((await api.get('/pulls/1')).body).toMatchObject({ commits: 260, changed_files: 3002 });
    expect((await api.get('/pulls/1/commits?per_page=100&page=3')).body).toHaveLength(50);
    expect((await api.get('/pulls/1/files?per_page=100&page=30')).body).toHaveLength(100);
    expect((await api.get('/pulls/1/files?per_page=100&page=31')).body).toHaveLength(0);
    const { data } = await api.query(
      'pullRequest(number: 1) { commits(last: 1) { totalCount nodes { commit { oid } } } }',
    );
    expect(data.repository.pullRequest.commits).toEqual({
      totalCount: 260,
      nodes: [{ commit: { oid: pull.commits[249] } }],
    });
  });
});

test('file entries tell renames, removals, binary files and patches apart', async () => {
  const { repo, github, api } = await start();
  repo.commit('mixed', { 'a.txt': '+two\n', 'docs/b.md': null, 'é b.md': 'b\n', 'docs.md': null, bin: '\0' });
  github.push();
  const { files } = (await api.get('/commits/main')).body;
  expect(files.map((file) => [file.filename, file.status, file.previous_filename, file.changes, file.patch])).toEqual([
    ['a.txt', 'modified', undefined, 2, '@@ -1 +1 @@\n-one\n++two'],
    ['bin', 'added', undefined, 0, undefined],
    ['docs.md', 'removed', undefined, 1, '@@ -1 +0,0 @@\n-c'],
    ['é b.md', 'renamed', 'docs/b.md', 0, undefined],
  ]);
});

test('contents are inline up to 1 MB, and raw on request', async () => {
  const { github, api } = await start();
  github.remote.commit('main', 'large', { large: 'x'.repeat(1024 * 1024 + 1) });
  expect((await api.get('/contents/docs%2Fb.md')).body).toMatchObject({ encoding: 'base64', content: 'Ygo=\n' });
  expect((await api.get('/contents/docs')).body).toMatchObject([{ path: 'docs/b.md' }]);
  expect((await api.get('/contents/large')).body).toMatchObject({ encoding: 'none', content: '' });
  expect((await api.get('/contents/large?ref=topic')).status).toBe(404);
  const raw = await api.send('GET', `${github.repository.url}/contents/a.txt`, undefined, 'application/vnd.github.raw');
  expect(raw.body).toBe('one\n');
});

describe('the Git Data API', () => {
  test('writes objects that git accepts, and moves a ref only forwards', async () => {
    const { repo, github, api } = await start();
    const parent = (await api.get('/git/ref/heads/main')).body.object.sha;
    const base = (await api.get(`/git/commits/${parent}`)).body.tree.sha;
    const blob = (await api.post('/git/blobs', { content: 'bmV3', encoding: 'base64' })).body.sha;
    const entries = [
      { path: 'docs/deep/new.md', mode: '100644', sha: blob },
      { path: 'a.txt', mode: '100644', sha: null },
    ];
    const tree = (await api.post('/git/trees', { base_tree: base, tree: entries })).body.sha;
    const { sha } = (await api.post('/git/commits', { message: 'edit', tree, parents: [parent] })).body;
    expect((await api.patch('/git/refs/heads/topic', { sha })).body.message).toBe('Update is not a fast forward');
    expect((await api.patch('/git/refs/heads/main', { sha })).status).toBe(200);
    expect((await api.get(`/git/blobs/${blob}`)).body.size).toBe(3);
    runGit(github.remote.publish(), ['fsck', '--strict']);
    github.pull();
    expect(repo.git('ls-files').split('\n')).toEqual(['docs.md', 'docs/b.md', 'docs/deep/new.md']);
  });

  test('drops every other file without base_tree, and can truncate a listing', async () => {
    const { github, api } = await start();
    const { body } = await api.post('/git/trees', { tree: [{ path: 'only', mode: '100644', content: '' }] });
    expect(body.tree).toMatchObject([{ path: 'only' }]);
    expect((await api.get('/git/trees/main?recursive=1')).body).toMatchObject({
      truncated: false,
      tree: { length: 4 },
    });
    github.repository.limits.treeEntries = 2;
    expect((await api.get('/git/trees/main?recursive=1')).body).toMatchObject({ truncated: true, tree: { length: 2 } });
  });

  test('creates a ref once, never below another, and respects protection', async () => {
    const { repo, github, api } = await start();
    const create = async (ref) => (await api.post('/git/refs', { ref, sha: repo.head })).status;
    expect([await create('refs/heads/x'), await create('refs/heads/x'), await create('refs/heads/x/y')]).toEqual([
      201, 422, 422,
    ]);
    expect((await api.get('/git/matching-refs/heads/to')).body).toMatchObject([{ ref: 'refs/heads/topic' }]);
    github.protect('main', 'ruleset');
    const { body } = await api.patch('/git/refs/heads/main', { sha: github.remote.head('topic') });
    expect(body.message).toContain('Repository rule violations found');
    expect(github.remote.head()).toBe(repo.head);
  });
});

test('a merge into a branch makes a commit, has nothing to do, or conflicts', async () => {
  const { github, api } = await start();
  const merge = async () => (await api.post('/merges', { base: 'topic', head: 'main' })).status;
  expect(await merge()).toBe(204);
  github.remote.commit('main', 'elsewhere', { 'new.txt': 'new' });
  expect([await merge(), github.remote.file('new.txt', 'topic')]).toEqual([201, 'new']);
  github.remote.commit('main', 'same file', { 'work.txt': 'other' });
  expect(await merge()).toBe(409);
});

describe('pull requests', () => {
  test.each([
    ['merge', ['Merge pull request #1 from acme/topic\n\nA title', 'other', 'fix: two\n\nBecause.', 'feat: one']],
    ['squash', ['A title (#1)\n\n* feat: one\n\n* fix: two\n\nBecause.', 'other']],
    ['rebase', ['fix: two\n\nBecause.', 'feat: one', 'other']],
  ])('%s leaves the history that GitHub would', async (method, messages) => {
    const { repo, github, api } = await start();
    const pull = github.openPullRequest('topic', { title: 'A title' });
    repo.commitAll([{ message: 'other', files: { other: '' } }]);
    const sha = github.mergePullRequest(pull, { method });
    expect(github.remote.log().map(({ message }) => message)).toEqual([...messages, 'first']);
    expect(Object.keys(github.remote.files())).toEqual(expect.arrayContaining(['other', 'work.txt']));
    expect(repo.head).toBe(sha);
    expect((await api.get(`/commits/${sha}/pulls`)).body).toMatchObject([{ number: 1, merge_commit_sha: sha }]);
    expect((await api.get('/pulls/1/commits')).body).toHaveLength(2);
  });

  test('one from a fork has no branch here, follows pushes, and loses its test merge in a conflict', async () => {
    const { repo, github, api } = await start();
    const pull = github.openPullRequest('topic', { fork: true, reviews: [{ author: 'lee', state: 'APPROVED' }] });
    const reviewed = pull.headSha;
    repo.commit('ours', { 'a.txt': 'ours\n' });
    repo.git('switch', '--quiet', 'topic');
    const head = repo.commit('theirs', { 'a.txt': 'theirs\n' });
    github.push();
    expect(github.remote.head('topic')).toBeUndefined();
    expect((await api.get('/pulls/1')).body).toMatchObject({
      mergeable: false,
      head: { sha: head, repo: { full_name: 'contributor/shop' } },
    });
    expect((await api.get('/pulls/1/reviews')).body).toMatchObject([{ state: 'APPROVED', commit_id: reviewed }]);
    expect((await api.get('/pulls?head=acme:topic')).body).toEqual([]);
  });

  test('can be created once for a branch, and closed', async () => {
    const { api } = await start();
    const request = { title: 'Report', head: 'topic', base: 'main' };
    expect((await api.post('/pulls', request)).body.user.login).toBe('github-actions[bot]');
    expect((await api.post('/pulls', request)).body.errors[0].message).toContain('already exists');
    expect((await api.get('/pulls?head=acme:topic&base=main')).body).toHaveLength(1);
    await api.patch('/pulls/1', { state: 'closed' });
    expect((await api.get('/pulls')).body).toEqual([]);
  });

  test('a push keeps commits that only the remote has', async () => {
    const { repo, github } = await start();
    const sha = github.remote.commit('main', 'from elsewhere');
    github.push();
    expect(github.remote.head()).toBe(sha);
    repo.commit('diverges');
    expect(() => github.push()).toThrow('diverged');
    github.push({ force: true });
    expect(github.remote.head()).toBe(repo.head);
  });
});

test('closed milestones are listed only on request', async () => {
  const { github, api } = await start();
  github.milestone('v1', { state: 'closed' });
  expect((await api.get('/milestones')).body).toEqual([]);
  expect((await api.get('/milestones?state=all')).body).toMatchObject([{ number: 1, title: 'v1' }]);
});

test('comments hold 65,536 characters, whatever their bytes', async () => {
  const { github, api } = await start();
  github.addComment(github.openPullRequest('topic'), 'lee', 'Looks good');
  const { id } = (await api.post('/issues/1/comments', { body: 'é'.repeat(65_536) })).body;
  const refused = await api.patch(`/issues/comments/${id}`, { body: 'x'.repeat(65_537) });
  expect(refused.body.errors[0].message).toBe('Body is too long (maximum is 65536 characters)');
  await api.patch(`/issues/comments/${id}`, { body: 'short' });
  expect((await api.get('/issues/1/comments')).body).toMatchObject([{ user: { login: 'lee' } }, { body: 'short' }]);
  expect((await api.delete(`/issues/comments/${id}`)).status).toBe(204);
  expect(github.comments).toHaveLength(1);
});

describe('check runs', () => {
  const annotation = { path: 'a.txt', start_line: 1, end_line: 1, annotation_level: 'warning', message: 'm' };
  const output = (more) => ({ title: 't', summary: 's', ...more });

  test('updates append annotations, and only the latest run of a name is listed', async () => {
    const { repo, api } = await start();
    const run = { name: 'n', head_sha: repo.head, conclusion: 'neutral' };
    const fifty = output({ annotations: numbered(50, () => annotation) });
    await api.post('/check-runs', run);
    const { id } = (await api.post('/check-runs', { ...run, external_id: 'e', output: fifty })).body;
    await api.patch(`/check-runs/${id}`, { output: fifty });
    expect((await api.get(`/check-runs/${id}`)).body.output.annotations_count).toBe(100);
    expect((await api.get(`/check-runs/${id}/annotations?page=4`)).body).toHaveLength(10);
    expect((await api.get('/commits/main/check-runs?check_name=n')).body.check_runs).toMatchObject([
      { external_id: 'e' },
    ]);
    expect((await api.get('/commits/main/check-runs?filter=all')).body.total_count).toBe(2);
  });

  test('a request over any limit is refused whole', async () => {
    const { repo, github, api } = await start({ traffic: false });
    const cases = [
      [{ annotations: numbered(51, () => annotation) }, 'No more than 50'],
      [{ summary: 'é'.repeat(32_768) }, 'summary exceeds a maximum bytesize of 65535'],
      [{ text: 'x'.repeat(65_536) }, 'Only 65535 characters are allowed; 65536 were supplied.'],
      [{ title: undefined }, 'title'],
      [{ annotations: [{ ...annotation, title: 'x'.repeat(256) }] }, 'title is too long'],
      [{ annotations: [{ ...annotation, start_line: 0 }] }, 'start_line'],
      [{ annotations: [{ ...annotation, end_line: 2, start_column: 1 }] }, 'start_column'],
      [{ annotations: [{ ...annotation, annotation_level: 'error' }] }, 'not a member'],
    ];
    for (const [more, message] of cases) {
      const { status, body } = await api.post('/check-runs', { name: 'n', head_sha: repo.head, output: output(more) });
      expect([status, JSON.stringify(body)]).toEqual([422, expect.stringContaining(message)]);
    }
    expect(github.checkRuns).toEqual([]);
  });
});

test('tokens are checked, scope by scope', async () => {
  const { github, api } = await start({ permissions: { contents: 'write', issues: 'write' } });
  github.openPullRequest('topic');
  const reader = plainClient(github, github.readOnlyToken);
  const forbidden = { status: 403, body: { message: 'Resource not accessible by integration' } };
  expect((await plainClient(github, 'wrong').get('')).status).toBe(401);
  expect((await reader.get('')).body.default_branch).toBe('main');
  expect(await reader.post('/git/blobs', { content: '' })).toMatchObject(forbidden);
  expect(await api.post('/issues/1/comments', { body: 'x' })).toMatchObject(forbidden);
  expect(await api.send('GET', `${github.apiUrl}/user`)).toMatchObject(forbidden);
});

test.each([
  [false, [200, 200, 404, 404]],
  [true, [404, 404, 200, 200]],
])('with enterprise %s, only one form of address answers', async (enterprise, statuses) => {
  const { github, api } = await start({ enterprise, traffic: false });
  const get = (path) => api.send('GET', `${github.serverUrl}${path}/repos/acme/shop`);
  const post = (path) => api.send('POST', github.serverUrl + path, { query: '{ viewer { login } }' });
  const replies = await Promise.all([get(''), post('/graphql'), get('/api/v3'), post('/api/graphql')]);
  expect(replies.map(({ status }) => status)).toEqual(statuses);
  expect((await post('/api/v3/graphql')).status).toBe(404);
});
