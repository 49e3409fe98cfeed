import { characters, created, invalid, notFound, ok, paged, pageOf, refuse, requireFields } from './http.js';
import type { Json, RestCall, Routes } from './http.js';
import { timestamp } from './objects.js';
import type { Annotation, CheckRun, Repository } from './repository.js';
import { requireCommit } from './rest-commits.js';
import { pullReferencesJson, userJson } from './shapes.js';

const conclusions = ['success', 'failure', 'neutral', 'skipped', 'cancelled', 'timed_out', 'action_required'];

function failValidation(field: string, message: string): never {
  refuse(422, 'Validation Failed', [{ resource: 'CheckRun', code: 'custom', field, message }]);
}

function checkSize(field: string, text: string | undefined, limit: number) {
  if (text && characters(text) > limit)
    invalid(`Only ${limit} characters are allowed; ${characters(text)} were supplied.`);
  if (text && Buffer.byteLength(text) > limit) failValidation(field, `${field} exceeds a maximum bytesize of ${limit}`);
}

function checkChoice(value: string | undefined, choices: string[]) {
  if (value !== undefined && !choices.includes(value))
    invalid(`${value} is not a member of ${JSON.stringify(choices)}.`);
}

function checkAnnotation(annotation: Annotation) {
  requireFields(annotation, 'path', 'start_line', 'end_line', 'annotation_level', 'message');
  const { start_line: start, end_line: end, title = '' } = annotation;
  checkChoice(annotation.annotation_level, ['notice', 'warning', 'failure']);
  checkSize('message', annotation.message, 65_536);
  checkSize('raw_details', annotation.raw_details, 65_536);
  if (!annotation.path || !annotation.message) failValidation('annotations', "path and message can't be blank");
  if (characters(title) > 255) failValidation('annotations', 'title is too long (maximum is 255 characters)');
  if (!Number.isInteger(start) || !Number.isInteger(end) || start < 1 || end < start)
    failValidation('annotations', 'start_line must be at least 1, and end_line at least start_line');
  if (start !== end && (annotation.start_column ?? annotation.end_column) !== undefined)
    failValidation('annotations', 'start_column and end_column need start_line and end_line to be equal');
}

/** Checks the whole request before it changes anything. */
function apply(run: CheckRun, { name, external_id, status, conclusion, output }: Json) {
  checkChoice(status, ['queued', 'in_progress', 'completed']);
  checkChoice(conclusion, conclusions);
  if (status === 'completed' && !conclusion && !run.conclusion) invalid(`"conclusion" wasn't supplied.`);
  if (output) requireFields(output, 'summary');
  const { title, summary, text, annotations = [] } = output ?? {};
  checkSize('summary', summary, 65_535);
  checkSize('text', text, 65_535);
  if (annotations.length > 50) invalid(`No more than 50 items are allowed; ${annotations.length} were supplied.`);
  annotations.forEach(checkAnnotation);
  const changes = { name, externalId: external_id, status: conclusion ? 'completed' : status, conclusion };
  const given = Object.entries({ ...changes, title, summary, text }).filter(([, value]) => value !== undefined);
  Object.assign(run, Object.fromEntries(given));
  run.annotations.push(...annotations);
}

function checkRunJson(repository: Repository, run: CheckRun) {
  const { id, name, status, conclusion, title, summary, text, startedAt } = run;
  const [url, htmlUrl] = [`${repository.url}/check-runs/${id}`, `${repository.htmlUrl}/runs/${id}`];
  return {
    id,
    node_id: `CR_${id}`,
    name,
    head_sha: run.headSha,
    external_id: run.externalId,
    status,
    conclusion,
    started_at: startedAt,
    completed_at: conclusion && startedAt,
    output: { title, summary, text, annotations_count: run.annotations.length, annotations_url: `${url}/annotations` },
    url,
    html_url: htmlUrl,
    details_url: htmlUrl,
    check_suite: { id: 1 },
    pull_requests: pullReferencesJson(repository, run.headSha),
    app: {
      id: 15368,
      node_id: 'A_15368',
      slug: 'github-actions',
      name: 'GitHub Actions',
      owner: userJson(repository, 'github'),
      description: null,
      external_url: repository.serverUrl,
      html_url: `${repository.serverUrl}/apps/github-actions`,
      created_at: '2018-07-30T09:30:17Z',
      updated_at: '2018-07-30T09:30:17Z',
      permissions: {},
      events: [],
    },
  };
}

function requireRun({ repository, params }: RestCall) {
  return repository.checkRuns.find(({ id }) => id === Number(params.check_run_id)) ?? notFound();
}

function createRun({ repository, body }: RestCall) {
  requireFields(body, 'name', 'head_sha');
  if (body.output) requireFields(body.output, 'title');
  if (repository.remote.objects.type(body.head_sha) !== 'commit')
    refuse(422, `No commit found for SHA: ${body.head_sha}`);
  const run: CheckRun = {
    id: repository.nextId(),
    name: body.name,
    headSha: body.head_sha,
    externalId: '',
    status: 'queued',
    conclusion: null,
    title: null,
    summary: null,
    text: null,
    annotations: [],
    startedAt: timestamp(),
  };
  apply(run, body);
  repository.checkRuns.push(run);
  return created(checkRunJson(repository, run));
}

function listRuns(call: RestCall) {
  const { repository } = call;
  const { check_name: name, status, filter = 'latest' } = call.query;
  const sha = requireCommit(repository, call.params.ref);
  const runs = repository.checkRuns
    .filter((run) => run.headSha === sha && (!name || run.name === name) && (!status || run.status === status))
    .reverse()
    .filter((run, index, all) => filter === 'all' || all.findIndex((other) => other.name === run.name) === index);
  const { items, headers } = pageOf(call, runs);
  return {
    ...ok({ total_count: runs.length, check_runs: items.map((run) => checkRunJson(repository, run)) }),
    headers,
  };
}

export const checkRoutes: Routes = {
  scope: 'checks',
  handlers: {
    'POST /check-runs': createRun,
    'GET /check-runs/{check_run_id}': (call) => ok(checkRunJson(call.repository, requireRun(call))),
    'PATCH /check-runs/{check_run_id}': (call) => {
      const run = requireRun(call);
      apply(run, call.body ?? {});
      return ok(checkRunJson(call.repository, run));
    },
    'GET /check-runs/{check_run_id}/annotations': (call) => {
      const { annotations, headSha } = requireRun(call);
      return paged(call, annotations, (annotation) => ({
        start_column: null,
        end_column: null,
        title: null,
        raw_details: null,
        blob_href: `${call.repository.htmlUrl}/blob/${headSha}/${annotation.path}`,
        ...annotation,
      }));
    },
    'GET /commits/{+ref}/check-runs': listRuns,
  },
};
