import { z } from 'zod';
import type { PullRequest } from '../../sources/forge/forge.js';

const repositoryName = z.object({ full_name: z.string().optional() }).nullish();

/** A pull request, as both an event and the REST API give it. */
export const pullRequestPayload = z.object({
  number: z.number(),
  title: z.string().default(''),
  body: z.string().nullish(),
  user: z.object({ login: z.string() }).nullish(),
  labels: z.array(z.object({ name: z.string() })).default([]),
  milestone: z.object({ number: z.number() }).nullish(),
  head: z.object({ sha: z.string(), ref: z.string(), repo: repositoryName }),
  base: z.object({ sha: z.string(), ref: z.string() }),
});

/*
 * One schema for each kind of event, with only the fields that Hindsight reads. A field's name does not tell the event:
 * `deployment`, for one, has a `workflow_run` too.
 */

export const anyEvent = z.object({ repository: z.object({ default_branch: z.string().optional() }).nullish() });

export const pullRequestEvent = z.object({ pull_request: pullRequestPayload });

export const mergeGroupEvent = z.object({ merge_group: z.object({ base_sha: z.string(), head_sha: z.string() }) });

export const milestoneEvent = z.object({ milestone: z.object({ number: z.number() }).nullish() });

export const pushEvent = z.object({
  before: z.string().optional(),
  deleted: z.boolean().optional(),
  forced: z.boolean().optional(),
  head_commit: z.object({ message: z.string().default('') }).nullish(),
});

export const workflowRunEvent = z.object({
  workflow_run: z.object({
    id: z.number(),
    workflow_id: z.number().optional(),
    run_attempt: z.number().default(1),
    event: z.string().default('pull_request'),
    conclusion: z.string().nullish(),
    head_sha: z.string(),
    head_branch: z.string().nullish(),
    head_repository: repositoryName,
  }),
});

export type PullRequestPayload = z.output<typeof pullRequestPayload>;

export function toPullRequest({ number, title, body, head, user, labels, milestone }: PullRequestPayload): PullRequest {
  return {
    number,
    title,
    body: body ?? undefined,
    branch: head.ref,
    author: user?.login,
    labels: labels.map(({ name }) => name),
    milestone: milestone?.number,
  };
}
