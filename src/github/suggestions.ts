/* Suggested changes: edits that the author of a pull request can apply with one click. */
import { groupBy } from '../core/collections.js';
import { fingerprint } from '../core/plain-data.js';
import type { GitHub } from './client.js';
import { lastRead, readPullHead, readReviews } from './open-pull-request.js';
import { repeatWrite } from './repeat.js';

export interface Suggestion {
  /** From the repository's root. */
  path: string;
  /** The text goes in above this line or, with `endLine`, replaces the lines up to that one. */
  line: number;
  endLine?: number;
  text: string;
  /** In Markdown. */
  reason: string;
}

const mostInReview = 20;

/** Posts one review with those that lie in the diff and were not posted before. Gives their number. */
export function suggestChanges(
  github: GitHub,
  pullRequest: number,
  head: string,
  suggestions: readonly Suggestion[],
): Promise<number> {
  const { pulls } = github.rest;
  const pull = { ...github.repo, pull_number: pullRequest };
  return repeatWrite(async (attempt) => {
    // The gate and the comment may have just asked the same.
    const known = attempt === 1 ? lastRead(github, pullRequest) : {};
    const reviews = known.reviews ?? (await readReviews(github, pullRequest));
    const fresh = suggestions.filter((suggestion) => !reviews.some(({ body }) => body.includes(markerOf(suggestion))));
    // The patches are those of the newest commit.
    if (fresh.length === 0 || (known.head ?? (await readPullHead(github, pullRequest))) !== head) return 0;
    const files = await github.paginate(pulls.listFiles, { ...pull, per_page: 100 });
    const patches = new Map(files.map(({ filename, patch }) => [filename, patch ?? '']));

    const posted = [...groupBy(fresh, ({ path, line, endLine }) => `${path} ${line} ${endLine ?? ''}`).values()]
      .flatMap((group) => {
        const comment = commentFor(group, patches);
        return comment ? { group, comment } : [];
      })
      .slice(0, mostInReview);
    if (posted.length === 0) return 0;
    const markers = posted.flatMap(({ group }) => group.map(markerOf));
    await pulls.createReview({
      ...pull,
      commit_id: head,
      event: 'COMMENT',
      body: ['Hindsight suggests these edits.', '', ...markers].join('\n'),
      comments: posted.map(({ comment }) => comment),
    });
    return markers.length;
  });
}

/** It has no line number, so that a suggestion which was turned down is not made again after the next push. */
function markerOf({ path, text, reason }: Suggestion): string {
  return `<!-- hindsight suggestion ${fingerprint([path, text.trim() || reason])} -->`;
}

interface ReviewComment {
  path: string;
  line: number;
  side: 'RIGHT';
  start_line?: number;
  start_side?: 'RIGHT';
  body: string;
}

/** Undefined where the lines are not in one hunk, since GitHub would refuse the whole review. */
function commentFor(group: readonly Suggestion[], patches: ReadonlyMap<string, string>): ReviewComment | undefined {
  const [{ path, line, endLine, text }] = group as [Suggestion];
  const last = endLine ?? line;
  const hunk = newSidesOf(patches.get(path) ?? '').find(
    ({ start, lines }) => start <= line && last < start + lines.length,
  );
  if (!hunk) return undefined;
  // A suggestion replaces whole lines, so an insertion repeats the line below it.
  const lines = endLine === undefined ? [...group.map((own) => own.text), hunk.lines[line - hunk.start]] : [text];
  const replacement = lines.join('\n');
  const fence = '`'.repeat(Math.max(2, ...(replacement.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const body = `${group.map(({ reason }) => reason).join('\n\n')}\n\n${fence}suggestion\n${replacement && `${replacement}\n`}${fence}`;
  return { path, line: last, side: 'RIGHT', ...(last > line && { start_line: line, start_side: 'RIGHT' }), body };
}

/** The new side of each hunk. */
function newSidesOf(patch: string): { start: number; lines: string[] }[] {
  const hunks: { start: number; lines: string[] }[] = [];
  for (const row of patch.split(/\r?\n/)) {
    const start = /^@@ -\S+ \+(\d+)/.exec(row)?.[1];
    if (start !== undefined) hunks.push({ start: Number(start), lines: [] });
    else if (/^[ +]/.test(row)) hunks.at(-1)?.lines.push(row.slice(1).replace(/\r$/, ''));
  }
  return hunks;
}
