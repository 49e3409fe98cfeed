import { characters, created, notFound, ok, paged, refuse, requireFields } from './http.js';
import type { RestCall, Routes } from './http.js';
import { timestamp } from './objects.js';
import { botLogin, type Issue, type Repository } from './repository.js';
import { labelJson, userJson } from './shapes.js';

function issueJson(repository: Repository, issue: Issue) {
  const { number, title, body, state } = issue;
  const url = `${repository.url}/issues/${number}`;
  return {
    ...{ id: 7_000_000_000 + number, node_id: `I_${number}`, number, title, body, state, url },
    state_reason: issue.stateReason,
    user: userJson(repository, issue.author),
    labels: issue.labels.map((name) => labelJson(repository, name)),
    ...{ assignee: null, milestone: null, locked: false, comments: 0, author_association: 'NONE' },
    ...{ created_at: issue.createdAt, updated_at: issue.createdAt, closed_at: issue.closedAt },
    repository_url: repository.url,
    html_url: `${repository.htmlUrl}/issues/${number}`,
    ...{ labels_url: `${url}/labels`, comments_url: `${url}/comments`, events_url: `${url}/events` },
  };
}

function checkLengths({ title = '', body = '' }) {
  if (characters(title) > 256 || characters(body) > 65_536) refuse(422, 'Validation Failed');
}

function requireLabel({ repository, params }: RestCall) {
  return repository.labels.has(params.name) ? params.name : notFound();
}

export const issueRoutes: Routes = {
  scope: 'issues',
  handlers: {
    'GET /issues': (call) => {
      const { state = 'open', labels } = call.query;
      const issues = call.repository.issues
        .filter((issue) => [issue.state, 'all'].includes(state))
        .filter((issue) => labels?.split(',').every((label) => issue.labels.includes(label)) ?? true);
      return paged(call, issues.reverse(), (issue) => issueJson(call.repository, issue));
    },
    'POST /issues': ({ repository, body }) => {
      requireFields(body, 'title');
      checkLengths(body);
      return created(issueJson(repository, repository.addIssue({ ...body, author: botLogin })));
    },
    'PATCH /issues/{issue_number}': ({ repository, params, body }) => {
      const issue = repository.issues.find(({ number }) => number === Number(params.issue_number)) ?? notFound();
      checkLengths(body);
      if (body.state === 'closed' && issue.state === 'open')
        Object.assign(issue, { state: 'closed', closedAt: timestamp(), stateReason: body.state_reason ?? 'completed' });
      if (body.state === 'open' && issue.state === 'closed')
        Object.assign(issue, { state: 'open', closedAt: null, stateReason: 'reopened' });
      Object.assign(issue, { title: body.title ?? issue.title, body: body.body ?? issue.body });
      return ok(issueJson(repository, issue));
    },
    'POST /labels': ({ repository, body }) => {
      requireFields(body, 'name');
      if (characters(body.name) > 50 || repository.labels.has(body.name))
        refuse(422, 'Validation Failed', [{ resource: 'Label', code: 'already_exists', field: 'name' }]);
      repository.labels.set(body.name, body.description ?? null);
      return created(labelJson(repository, body.name));
    },
    'GET /labels/{name}': (call) => ok(labelJson(call.repository, requireLabel(call))),
    'DELETE /labels/{name}': (call) => {
      call.repository.labels.delete(requireLabel(call));
      return { status: 204 };
    },
  },
};
