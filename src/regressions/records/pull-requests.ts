import { z } from 'zod';
import { maskSecrets } from '../../core/secrets.js';
import type { MergedPullRequest } from '../../sources/forge/forge.js';
import type { Timeline } from '../history/timeline.js';
import type { ExternalRecord } from './regression.js';

/** A merged pull request with a bug label. However it was merged, its fix is among its abbreviated `commits`. */
export const bugFixSchema = z.object({
  number: z.int(),
  title: z.string(),
  body: z.string().optional(),
  commits: z.array(z.string()),
});
export type BugFix = z.output<typeof bugFixSchema>;

const mostBugFixes = 5000;
const shaLength = 16;
const longestBody = 1000;

/** Returns what brings a list of bug fixes up to date with these pull requests, whose labels may have changed. */
export function bugFixUpdate(
  pullRequests: readonly MergedPullRequest[],
  bugLabels: readonly string[],
): (known: readonly BugFix[]) => BugFix[] {
  const wanted = new Set(bugLabels.map((label) => label.toLowerCase()));
  const spellings = (label: string): string[] => [label, label.replace(/^.*[:/]/, '').replace(/^\W+|\W+$/g, '')];
  const seen = new Set(pullRequests.map(({ number }) => number));
  const found = pullRequests
    .filter(({ labels }) => labels.flatMap((label) => spellings(label.toLowerCase())).some((name) => wanted.has(name)))
    .map(({ number, title, body, commits = [], mergeCommit }) => ({
      number,
      title,
      ...(body && { body: searchableBody(body) }),
      commits: [...commits.map(({ sha }) => sha), mergeCommit].map((sha) => sha.slice(0, shaLength)),
    }));
  return (known) =>
    [...known.filter(({ number }) => !seen.has(number)), ...found]
      .sort((a, b) => a.number - b.number)
      .slice(-mostBugFixes);
}

/** Without the comments and checklists of a template, which every pull request repeats. */
export function searchableBody(body: string): string {
  const own = body.replace(/<!--[^]*?(?:-->|$)|^[ \t]*[-*] \[[ xX]\].*/gm, '');
  return maskSecrets(own).trim().slice(0, longestBody);
}

/** The fix is its last commit that says it is one, or else its last commit. */
export function pullRequestRecord(pullRequest: BugFix, timeline: Timeline): ExternalRecord | undefined {
  const landed = pullRequest.commits.flatMap((sha) => timeline.find(sha) ?? []);
  const changes = landed.filter(({ isChange }) => isChange);
  const fix =
    changes.findLast(({ isCorrective }) => isCorrective) ??
    changes.at(-1) ??
    timeline.find(landed.at(-1)?.parents[1] ?? '');
  return (
    fix && {
      source: 'pull-request',
      key: `pull:${pullRequest.number}`,
      title: pullRequest.title,
      body: pullRequest.body,
      files: changes.flatMap(({ paths }) => paths),
      fixCommit: fix.sha,
      pullRequest: pullRequest.number,
    }
  );
}
