import { readMergeMessage } from '../../../project/commits/merge-message.js';
import type { MergedPullRequest } from '../../../sources/forge/forge.js';
import { isMerge, isOwnCommit, subjectOf } from '../../../sources/history/commits.js';
import type { Pull, Work } from '../model.js';
import type { CommitGraph, GraphNode } from './commit-graph.js';
import { arrivalsByMerge } from './merges.js';
import { declarationsBeside, isMergeMessage, pullNumberOf, readSquashBody } from './squash.js';

export interface WorkSources {
  graph: CommitGraph;
  /** The main line's tip, and then that of any change under review. */
  tips: readonly string[];
  merged: readonly MergedPullRequest[];
  /** The change under review: its pull request, if it has one, and the SHAs of its commits. */
  open?: { pull: Pull | undefined; commits: ReadonlySet<string> };
}

/** The commits that count, oldest first: no merges, none of Hindsight's own, and each squash as what it squashed. */
export function listWork({ graph, tips, merged, open }: WorkSources): Work[] {
  const arrivals = arrivalsByMerge(graph, tips);
  const { pulls, squashes } = matchPullRequests(merged, graph);
  const earlierSquashes = new Set<string>();
  const listedBefore = new Map<string, string[]>();
  const work: Work[] = [];
  const landings = new Set<string>();

  for (const { position, commit } of graph.nodes) {
    if (isMerge(commit) || isOwnCommit(commit)) continue;
    const { sha, message } = commit;
    const subject = subjectOf(message);
    const number = pullNumberOf(subject);
    const arrival = arrivals[position];
    const landedAt = arrival?.landedAt ?? commit.committedAt;
    const known = (open?.commits.has(sha) ? open.pull : undefined) ?? pulls.get(sha);

    const landingOf = (pull: Pull | undefined): string => {
      const isOpen = open?.commits.has(sha);
      if (isOpen && open?.pull) return 'open';
      // Without a pull request, a change may be part of a landing, or hold several.
      if (pull?.number !== undefined) return `#${pull.number}`;
      // A rebase gives commits that were written at different times one time of commit.
      const last = work.at(-1);
      const isRebased = last?.landedAt === landedAt && !last.pull && commit.authoredAt < landedAt;
      return arrival?.merge ?? (isRebased ? last.landing : isOpen ? 'open' : sha);
    };
    const add = (messages: readonly string[], squashed: boolean, pull: Pull | undefined): void => {
      const landing = landingOf(pull);
      for (const message of messages) {
        const opensLanding = !landings.has(landing);
        if (opensLanding) landings.add(landing);
        work.push({ sha, position, landedAt, message, squashed, parts: messages.length, landing, opensLanding, pull });
      }
    };

    const body = readSquashBody(message);
    const listed = squashes.get(sha) ?? body.messages;
    const stacked = stackedCommits(listed, listedBefore);
    if (listed[0] !== undefined) listedBefore.set(subjectOf(listed[0]), listed);
    const parts = listed.slice(stacked).filter(
      // A branch that was stacked on another lists the other's squash again.
      (part) => !isMergeMessage(part) && !isOwnCommit({ message: part }) && !earlierSquashes.has(subjectOf(part)),
    );
    if (number !== undefined) earlierSquashes.add(subject);
    if (parts.length === 0) {
      const pull = known ?? (number === undefined ? arrival?.pull : { number, title: '', branch: '' });
      add([message], false, pull);
      continue;
    }
    const description = [known && subject, body.description].filter(Boolean).join('\n');
    const pull = { ...(known ?? readMergeMessage(message) ?? { number, title: subject, branch: '' }), description };
    parts[0] = [parts[0], ...declarationsBeside(message, listed)].join('\n\n');
    add(parts, true, pull);
  }
  return work;
}

/** How many commits at the start of a squash's list are the whole list of an earlier one, on whose branch it was stacked. */
function stackedCommits(listed: readonly string[], listedBefore: ReadonlyMap<string, string[]>): number {
  const earlier = listed[0] === undefined ? [] : (listedBefore.get(subjectOf(listed[0])) ?? []);
  const repeats = earlier.every((message, index) => subjectOf(message) === subjectOf(listed[index] ?? ''));
  return repeats && earlier.length > 1 && earlier.length < listed.length ? earlier.length : 0;
}

interface PullRequestMatch {
  pulls: Map<string, Pull>;
  /** The messages of the commits behind each squash of more than one. */
  squashes: Map<string, string[]>;
}

function matchPullRequests(merged: readonly MergedPullRequest[], { bySha }: CommitGraph): PullRequestMatch {
  const match: PullRequestMatch = { pulls: new Map(), squashes: new Map() };
  const counted = new Set<string>();
  // Oldest first, so that a commit belongs to the pull request that introduced it, not to a later release.
  for (const pull of merged.toSorted((a, b) => a.number - b.number)) {
    const tip = bySha.get(pull.mergeCommit);
    if (!tip) continue;
    const own = pull.commits ?? [];
    const keepsCommits = isMerge(tip.commit) || own.at(-1)?.sha === pull.mergeCommit;
    const kept = keepsCommits ? own.map(({ sha }) => sha) : rebasedCommits(tip, pull);
    for (const sha of kept ?? [pull.mergeCommit]) if (!match.pulls.has(sha)) match.pulls.set(sha, pull);
    if (kept || own.length < 2) continue;

    const fresh = own.filter(({ sha }) => !bySha.has(sha) && !counted.has(sha));
    for (const { sha } of fresh) counted.add(sha);
    match.squashes.set(
      pull.mergeCommit,
      fresh.map(({ message }) => message),
    );
  }
  return match;
}

/** A rebase gives new SHAs to the same messages. Undefined where the commits before the tip are not those. */
function rebasedCommits(tip: GraphNode, pull: MergedPullRequest): string[] | undefined {
  const shas: string[] = [];
  let node: GraphNode | undefined = tip;
  for (const { message } of (pull.commits ?? []).toReversed()) {
    if (isMergeMessage(message)) continue;
    if (node?.commit.message !== message) return undefined;
    shas.push(node.commit.sha);
    node = node.parents[0];
  }
  return shas.length > 0 ? shas : undefined;
}
