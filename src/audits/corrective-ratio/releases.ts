import { posix } from 'node:path';
import { uniq } from 'es-toolkit';
import { compareNaturally, groupBy } from '../../core/collections.js';
import { count } from '../../core/wording.js';
import { globMatcher } from '../../sources/files/globs.js';
import type { Tag } from '../../sources/history/history.js';
import type { ProjectHistory } from './project-history.js';
import type { GraphNode } from './work/commit-graph.js';

export interface TagChoice {
  /** The user's globs, which replace the search for version numbers. */
  patterns: readonly string[] | undefined;
  /** The project's folder, whose name a monorepo's tags may carry. */
  prefix: string;
  /** Take any tags where none looks like a version. */
  acceptsAnyTag: boolean;
}

export interface Releases {
  /** Oldest first. */
  names: string[];
  /** The first release that holds each commit, by its position. */
  byPosition: (string | undefined)[];
  remarks: string[];
}

const versionTag = /^(.*?)(?:(?<![a-z])v?(?=\d+\.\d)|(?<![a-z])v(?=\d)|^(?=\d))\d[\d.]*(.*)$/i;
const prerelease = /alpha|beta|rc|pre|dev|nightly|canary|next|snapshot|^\.?[abm]\d/i;

/** Each costs a git process or a request. */
const mostSideBranchesRead = 100;

export async function findReleases(past: ProjectHistory, choice: TagChoice): Promise<Releases> {
  const { nodes, bySha } = past.graph;
  const tags = await past.history.tags();
  let { chosen, remarks } = chooseTags(tags, choice);
  const { forks, unread } = await findForks(chosen, past);
  const heldBy = ({ sha }: Tag): GraphNode[] => forks.get(sha) ?? [bySha.get(sha) ?? []].flat();
  if (chosen.every((tag) => heldBy(tag).length === 0)) {
    ({ chosen, remarks } = chooseTags(
      tags.filter(({ sha }) => bySha.has(sha)),
      choice,
    ));
  } else if (unread > 0) {
    remarks.push(`${count(unread, 'older tag')} off this branch ${unread === 1 ? 'was' : 'were'} not read.`);
  }

  // Of the tags that leave the branch at one commit, the lowest version came first.
  const oldestFirst = chosen
    .map((tag) => ({ name: tag.name, held: heldBy(tag), isOff: !bySha.has(tag.sha) }))
    .filter(({ held }) => held.length > 0)
    .map((tag) => ({ ...tag, position: Math.max(...tag.held.map(({ position }) => position)) }))
    .sort(
      (a, b) =>
        a.position - b.position ||
        Number(a.isOff) - Number(b.isOff) ||
        (a.isOff ? 1 : -1) * compareNaturally(a.name, b.name),
    );

  const byPosition = nodes.map((): string | undefined => undefined);
  for (const { name, held } of oldestFirst) {
    const pending = [...held];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (byPosition[node.position] !== undefined) continue;
      byPosition[node.position] = name;
      pending.push(...node.parents);
    }
  }
  return { names: oldestFirst.map(({ name }) => name), byPosition, remarks };
}

/** For the commits behind tags that lie off the branch, as on release branches: the newest commits of the branch that each holds. */
async function findForks(
  tags: readonly Tag[],
  { history, head, graph: { bySha } }: ProjectHistory,
): Promise<{ forks: Map<string, GraphNode[]>; unread: number }> {
  const forks = new Map<string, GraphNode[]>();
  let reads = 0;
  // The newest tag of a release branch brings its earlier ones with it.
  const newestFirst = tags.toSorted((a, b) => compareNaturally(b.name, a.name));
  for (const [index, { sha }] of newestFirst.entries()) {
    if (bySha.has(sha) || forks.has(sha) || ++reads > mostSideBranchesRead) continue;
    // A tag may point at a tree, or at a commit that the clone lacks.
    if ((await history.resolve(sha)) === undefined) continue;
    // Any commit of the branch will do as the bound. From the head, git would walk all the history since the tag.
    const bound = bySha.get(newestFirst[index + 1]?.sha ?? '')?.commit.sha ?? head;
    for (const commit of (await history.commits(sha, bound)).toReversed()) {
      if (bySha.has(commit.sha)) continue;
      forks.set(commit.sha, uniq(commit.parents.flatMap((parent) => bySha.get(parent) ?? forks.get(parent) ?? [])));
    }
  }
  return { forks, unread: Math.max(0, reads - mostSideBranchesRead) };
}

function chooseTags(tags: Tag[], { patterns, prefix, acceptsAnyTag }: TagChoice): { chosen: Tag[]; remarks: string[] } {
  if (patterns) {
    const matches = globMatcher(patterns);
    return { chosen: tags.filter(({ name }) => matches(name)), remarks: [] };
  }
  const versions = tags.flatMap((tag) => {
    const [, series, rest = ''] = versionTag.exec(tag.name) ?? [];
    return series === undefined ? [] : { tag, series, isFinal: !prerelease.test(rest) };
  });
  // A monorepo tags each package's releases. The series named after the project is used, or else the longest.
  const folder = posix.basename(prefix);
  const allSeries = [...groupBy(versions, ({ series }) => series)].sort(
    ([a, first], [b, second]) => second.length - first.length || compareNaturally(a, b),
  );
  const [name, series] = allSeries.find(([candidate]) => folder !== '' && candidate.includes(folder)) ??
    allSeries[0] ?? ['', []];
  if (series.length === 0) return { chosen: acceptsAnyTag ? tags : [], remarks: [] };

  const finals = series.filter(({ isFinal }) => isFinal);
  const remarks =
    allSeries.length > 1
      ? [
          `Of ${count(allSeries.length, 'series', 'series')} of tags, those like \`${name}1.2.3\` were taken as releases. The setting \`tags\` chooses others.`,
        ]
      : [];
  return { chosen: (finals.length > 0 ? finals : series).map(({ tag }) => tag), remarks };
}
