// The JSON of things that appear in several REST replies and in event payloads.
import type { ChangedFile } from './diff.js';
import type { PullRequest } from './pull-requests.js';
import { botLogin, type Milestone, type Repository } from './repository.js';

const links = (base: string, names: string) =>
  Object.fromEntries(names.split(' ').map((name) => [`${name}_url`, `${base}/${name}`]));

const idOf = (name: string) => [...name].reduce((id, letter) => (id * 31 + letter.charCodeAt(0)) % 1_000_003, 7);

export function userJson({ apiUrl, serverUrl }: Repository, login: string) {
  const id = login === botLogin ? 41898282 : idOf(login);
  const url = `${apiUrl}/users/${encodeURIComponent(login)}`;
  return {
    login,
    id,
    node_id: `U_${id}`,
    type: login.endsWith('[bot]') ? 'Bot' : 'User',
    site_admin: false,
    gravatar_id: '',
    url,
    html_url: `${serverUrl}/${encodeURIComponent(login)}`,
    ...links(url, 'avatar events followers following gists organizations received_events repos starred subscriptions'),
  };
}

const repositoryLinks =
  'archive assignees blobs branches collaborators comments commits compare contents contributors deployments ' +
  'downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels ' +
  'languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees';
const repositoryCounts =
  'forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count ' +
  'network_count subscribers_count';
const repositoryFlags = 'has_downloads has_projects has_wiki has_pages has_discussions archived disabled';

/** The repository or, with another owner, that person's fork of it. */
export function repositoryJson(repository: Repository, owner = repository.owner) {
  const all = (names: string, value: unknown) => Object.fromEntries(names.split(' ').map((name) => [name, value]));
  const fork = owner !== repository.owner;
  const fullName = `${owner}/${repository.name}`;
  const [url, htmlUrl] = [`${repository.apiUrl}/repos/${fullName}`, `${repository.serverUrl}/${fullName}`];
  return {
    id: fork ? idOf(fullName) : repository.id,
    node_id: fork ? `R_${idOf(fullName)}` : repository.nodeId,
    name: repository.name,
    full_name: fullName,
    owner: userJson(repository, owner),
    private: true,
    fork,
    default_branch: repository.remote.defaultBranch,
    has_issues: true,
    url,
    ...all('html_url svn_url', htmlUrl),
    ...all('clone_url git_url ssh_url', `${htmlUrl}.git`),
    ...all('description homepage language mirror_url license', null),
    ...all('created_at updated_at pushed_at', '2025-01-06T09:00:00Z'),
    ...all(repositoryCounts, 0),
    ...all(repositoryFlags, false),
    ...links(url, repositoryLinks),
  };
}

export function gitCommitJson({ remote, url, htmlUrl }: Repository, sha: string) {
  const { author, committer, message, tree, parents } = remote.objects.commit(sha);
  const place = (id: string) => ({ sha: id, url: `${url}/git/commits/${id}`, html_url: `${htmlUrl}/commit/${id}` });
  return {
    ...place(sha),
    node_id: `C_${sha}`,
    author,
    committer,
    message,
    tree: { sha: tree, url: `${url}/git/trees/${tree}` },
    parents: parents.map(place),
    verification: { verified: false, reason: 'unsigned', signature: null, payload: null, verified_at: null },
  };
}

export function commitJson(repository: Repository, sha: string) {
  const { author, committer, message, tree, url, verification, ...rest } = gitCommitJson(repository, sha);
  return {
    ...rest,
    url: `${repository.url}/commits/${sha}`,
    comments_url: `${repository.url}/commits/${sha}/comments`,
    commit: { author, committer, message, tree, url, verification, comment_count: 0 },
    // GitHub gives an account only where it knows the e-mail address.
    author: author.name === botLogin ? userJson(repository, botLogin) : null,
    committer: null,
  };
}

export function fileJson({ url, htmlUrl }: Repository, commit: string, file: ChangedFile) {
  const path = encodeURIComponent(file.filename);
  return {
    ...file,
    blob_url: `${htmlUrl}/blob/${commit}/${path}`,
    raw_url: `${htmlUrl}/raw/${commit}/${path}`,
    contents_url: `${url}/contents/${path}?ref=${commit}`,
  };
}

export function milestoneJson(repository: Repository, milestone: Milestone) {
  const { number, title, state, description, createdAt, dueOn, closedAt } = milestone;
  const pulls = repository.pulls.all.filter((pull) => pull.milestone === title);
  const open = pulls.filter((pull) => pull.state === 'open').length;
  return {
    id: 9_000_000 + number,
    node_id: `MI_${number}`,
    number,
    title,
    state,
    description,
    creator: userJson(repository, 'dev'),
    open_issues: open,
    closed_issues: pulls.length - open,
    created_at: createdAt,
    updated_at: closedAt ?? createdAt,
    due_on: dueOn,
    closed_at: closedAt,
    url: `${repository.url}/milestones/${number}`,
    labels_url: `${repository.url}/milestones/${number}/labels`,
    html_url: `${repository.htmlUrl}/milestone/${number}`,
  };
}

export function labelJson({ url, labels }: Repository, name: string) {
  const id = idOf(name);
  const unarchived = { archived_at: null, archived_by: null };
  const look = { description: labels.get(name) ?? '', color: 'ededed', default: false };
  return { id, node_id: `LA_${id}`, name, url: `${url}/labels/${encodeURIComponent(name)}`, ...look, ...unarchived };
}

/** As lists give it. */
export function pullSummaryJson(repository: Repository, pull: PullRequest) {
  const url = `${repository.url}/pulls/${pull.number}`;
  const htmlUrl = `${repository.htmlUrl}/pull/${pull.number}`;
  const side = (owner: string, ref: string, sha: string) => ({
    label: `${owner}:${ref}`,
    ref,
    sha,
    user: userJson(repository, owner),
    repo: repositoryJson(repository, owner),
  });
  const related = 'comments commits statuses issue review_comments review_comment';
  return {
    id: 7_000_000 + pull.number,
    node_id: `PR_${pull.number}`,
    number: pull.number,
    state: pull.state === 'open' ? 'open' : 'closed',
    title: pull.title,
    body: pull.body,
    draft: pull.draft,
    locked: false,
    user: userJson(repository, pull.author),
    author_association: pull.fork ? 'CONTRIBUTOR' : 'MEMBER',
    labels: pull.labels.map((name) => labelJson(repository, name)),
    milestone: pull.milestone === null ? null : milestoneJson(repository, repository.milestone(pull.milestone)),
    head: side(pull.fork ? pull.author : repository.owner, pull.branch, pull.headSha),
    base: side(repository.owner, pull.base, pull.baseSha),
    merge_commit_sha: pull.mergeSha,
    created_at: pull.createdAt,
    updated_at: pull.updatedAt,
    closed_at: pull.closedAt,
    merged_at: pull.state === 'merged' ? pull.closedAt : null,
    assignee: null,
    auto_merge: null,
    url,
    html_url: htmlUrl,
    diff_url: `${htmlUrl}.diff`,
    patch_url: `${htmlUrl}.patch`,
    ...links(url, related),
    _links: {
      self: { href: url },
      html: { href: htmlUrl },
      ...Object.fromEntries(related.split(' ').map((name) => [name, { href: `${url}/${name}` }])),
    },
  };
}

export function filesOfPull({ remote }: Repository, pull: PullRequest) {
  return remote.diff(remote.mergeBase(pull.baseSha, pull.headSha), pull.headSha);
}

export function lineCounts(files: ChangedFile[]) {
  const total = (key: 'additions' | 'deletions') => files.reduce((sum, file) => sum + file[key], 0);
  return { additions: total('additions'), deletions: total('deletions') };
}

export function pullJson(repository: Repository, pull: PullRequest) {
  const files = filesOfPull(repository, pull);
  const mergeable = pull.state === 'open' ? pull.mergeSha !== null : null;
  return {
    ...pullSummaryJson(repository, pull),
    ...lineCounts(files),
    changed_files: files.length,
    commits: pull.commits.length,
    comments: repository.comments.filter((comment) => comment.pull === pull.number).length,
    review_comments: 0,
    merged: pull.state === 'merged',
    merged_by: pull.state === 'merged' ? userJson(repository, 'dev') : null,
    mergeable,
    mergeable_state: mergeable === null ? 'unknown' : mergeable ? 'clean' : 'dirty',
    maintainer_can_modify: false,
  };
}

/** As check runs and workflow runs give them: open ones with this head, and never one from a fork. */
export function pullReferencesJson(repository: Repository, headSha: string) {
  const repo = { id: repository.id, url: repository.url, name: repository.name };
  return repository.pulls.all
    .filter((pull) => pull.state === 'open' && !pull.fork && pull.headSha === headSha)
    .map((pull) => ({
      id: 7_000_000 + pull.number,
      number: pull.number,
      url: `${repository.url}/pulls/${pull.number}`,
      head: { ref: pull.branch, sha: pull.headSha, repo },
      base: { ref: pull.base, sha: pull.baseSha, repo },
    }));
}
