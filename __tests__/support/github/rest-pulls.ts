import { characters, created, notFound, ok, paged, refuse, requireFields } from './http.js';
import type { RestCall, Routes } from './http.js';
import { timestamp } from './objects.js';
import type { PullRequest } from './pull-requests.js';
import { botLogin, type Comment, type Repository } from './repository.js';
import { requireCommit } from './rest-commits.js';
import { commitJson, fileJson, filesOfPull, milestoneJson, pullJson, pullSummaryJson, userJson } from './shapes.js';

function requirePull({ repository, params }: RestCall) {
  return repository.pulls.get(Number(params.pull_number ?? params.issue_number)) ?? notFound();
}

function requireComment({ repository, params }: RestCall) {
  return repository.comments.find(({ id }) => id === Number(params.comment_id)) ?? notFound();
}

function failValidation(resource: string, field: string, message: string): never {
  refuse(422, 'Validation Failed', [{ resource, code: 'custom', field, message }]);
}

function checkLength(resource: string, body: string | null | undefined) {
  if (body && characters(body) > 65_536)
    failValidation(resource, 'body', 'Body is too long (maximum is 65536 characters)');
}

function commentBody({ body }: RestCall): string {
  requireFields(body, 'body');
  if (!body.body.trim()) failValidation('IssueComment', 'body', 'Body cannot be blank');
  checkLength('IssueComment', body.body);
  return body.body;
}

function commentJson(repository: Repository, { id, pull, author, body, createdAt, updatedAt }: Comment) {
  return {
    id,
    node_id: `IC_${id}`,
    body,
    user: userJson(repository, author),
    author_association: 'NONE',
    created_at: createdAt,
    updated_at: updatedAt,
    url: `${repository.url}/issues/comments/${id}`,
    issue_url: `${repository.url}/issues/${pull}`,
    html_url: `${repository.htmlUrl}/pull/${pull}#issuecomment-${id}`,
  };
}

function listPulls(call: RestCall) {
  const { repository } = call;
  const { state = 'open', head, base, sort = 'created', direction = sort === 'created' ? 'desc' : 'asc' } = call.query;
  const label = (pull: PullRequest) => `${pull.fork ? pull.author : repository.owner}:${pull.branch}`;
  const pulls = repository.pulls.all
    .filter((pull) => state === 'all' || (state === 'open') === (pull.state === 'open'))
    // GitHub ignores a `head` that does not name its owner.
    .filter((pull) => (!head?.includes(':') || label(pull) === head) && (!base || pull.base === base))
    .sort(
      (a, b) => (sort === 'updated' ? Date.parse(a.updatedAt) - Date.parse(b.updatedAt) : 0) || a.number - b.number,
    );
  return paged(call, direction === 'desc' ? pulls.reverse() : pulls, (pull) => pullSummaryJson(repository, pull));
}

function createPull({ repository, body }: RestCall) {
  const { remote, pulls, owner } = repository;
  if (!repository.actionsMayOpenPulls)
    refuse(403, 'GitHub Actions is not permitted to create or approve pull requests.');
  requireFields(body, 'head', 'base', 'title');
  checkLength('Issue', body.body);
  const { title, base, draft } = body;
  const branch = body.head.replace(`${owner}:`, '');
  const tip = (field: string, name: string) =>
    remote.head(name) ?? refuse(422, 'Validation Failed', [{ resource: 'PullRequest', field, code: 'invalid' }]);
  const [headSha, baseSha] = [tip('head', branch), tip('base', base)];
  if (pulls.all.some((pull) => pull.state === 'open' && !pull.fork && pull.branch === branch && pull.base === base))
    failValidation('PullRequest', 'head', `A pull request already exists for ${owner}:${branch}.`);
  if (!remote.mergeBase(baseSha, headSha))
    failValidation('PullRequest', 'head', `The ${branch} branch has no history in common with ${base}`);
  if (remote.isAncestor(headSha, baseSha))
    failValidation('PullRequest', 'head', `No commits between ${base} and ${branch}`);
  const pull = pulls.open(branch, headSha, { title, base, draft, body: body.body, author: botLogin });
  return created(pullJson(repository, pull));
}

function updatePull(call: RestCall) {
  const { repository } = call;
  const pull = requirePull(call);
  const { title, body, base, state } = call.body ?? {};
  checkLength('Issue', body);
  repository.pulls.edit(pull, { title, body, base });
  if (state === 'closed' && pull.state === 'open') repository.pulls.close(pull);
  if (state === 'open' && pull.state === 'closed') repository.pulls.reopen(pull);
  repository.pulls.refresh();
  return ok(pullJson(repository, pull));
}

function reviewsJson(call: RestCall) {
  const { repository } = call;
  const { number, reviews } = requirePull(call);
  const [url, htmlUrl] = [`${repository.url}/pulls/${number}`, `${repository.htmlUrl}/pull/${number}`];
  return reviews.map((review, index) => ({
    id: number * 1000 + index,
    node_id: `PRR_${number}_${index}`,
    user: userJson(repository, review.author),
    body: review.body ?? '',
    state: review.state,
    commit_id: review.commit,
    submitted_at: review.submittedAt,
    author_association: review.association ?? 'MEMBER',
    html_url: htmlUrl,
    pull_request_url: url,
    _links: { html: { href: htmlUrl }, pull_request: { href: url } },
  }));
}

/** One comment outside the diff fails the whole review. */
function createReview(call: RestCall) {
  const { repository, body } = call;
  const pull = requirePull(call);
  requireFields(body, 'event', 'body');
  const files = filesOfPull(repository, pull);
  for (const { path, line, start_line: first = line } of body.comments ?? []) {
    const hunks = files.find(({ filename }) => filename === path)?.patch?.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm);
    if (![...(hunks ?? [])].some(([, start, length = 1]) => +start <= first && line < +start + +length))
      failValidation('PullRequestReviewComment', 'line', 'Line could not be resolved');
  }
  const review = { author: botLogin, body: body.body, comments: body.comments, commit: body.commit_id };
  repository.pulls.edit(pull, { reviews: [{ ...review, state: 'COMMENTED' }] });
  return ok(reviewsJson(call).at(-1));
}

export const pullRoutes: Routes = {
  scope: 'pull-requests',
  handlers: {
    'GET /pulls': listPulls,
    'POST /pulls': createPull,
    'GET /pulls/{pull_number}': (call) => ok(pullJson(call.repository, requirePull(call))),
    'PATCH /pulls/{pull_number}': updatePull,
    'GET /pulls/{pull_number}/commits': (call) =>
      paged(call, requirePull(call).commits.slice(0, 250), (sha) => commitJson(call.repository, sha)),
    'GET /pulls/{pull_number}/files': (call) => {
      const pull = requirePull(call);
      const files = filesOfPull(call.repository, pull).slice(0, 3000);
      return paged(call, files, (file) => fileJson(call.repository, pull.headSha, file));
    },
    'GET /pulls/{pull_number}/reviews': (call) => paged(call, reviewsJson(call), (review) => review),
    'POST /pulls/{pull_number}/reviews': createReview,
    'GET /commits/{commit_sha}/pulls': (call) => {
      const pulls = call.repository.pulls.associatedWith(requireCommit(call.repository, call.params.commit_sha));
      return paged(call, pulls, (pull) => pullSummaryJson(call.repository, pull));
    },
    'GET /issues/{issue_number}/comments': (call) => {
      const { number } = requirePull(call);
      const comments = call.repository.comments.filter(({ pull }) => pull === number);
      return paged(call, comments, (comment) => commentJson(call.repository, comment));
    },
    'POST /issues/{issue_number}/comments': (call) => {
      const comment = call.repository.addComment(requirePull(call).number, botLogin, commentBody(call));
      return created(commentJson(call.repository, comment));
    },
    'PATCH /issues/comments/{comment_id}': (call) => {
      const comment = requireComment(call);
      Object.assign(comment, { body: commentBody(call), edits: comment.edits + 1, updatedAt: timestamp() });
      return ok(commentJson(call.repository, comment));
    },
    'DELETE /issues/comments/{comment_id}': (call) => {
      const { comments } = call.repository;
      comments.splice(comments.indexOf(requireComment(call)), 1);
      return { status: 204 };
    },
    'GET /milestones': (call) => {
      const { state = 'open' } = call.query;
      const milestones = call.repository.milestones.filter((milestone) => [milestone.state, 'all'].includes(state));
      return paged(call, milestones, (milestone) => milestoneJson(call.repository, milestone));
    },
  },
};
