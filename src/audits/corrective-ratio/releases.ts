import { posix } from 'node:path';
import { compareNaturally, groupBy } from '../../core/collections.js';
import { count } from '../../core/wording.js';
import { globMatcher } from '../../sources/files/globs.js';
import type { Tag } from '../../sources/history/history.js';
import type { CommitGraph } from './work/commit-graph.js';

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

export function findReleases(tags: readonly Tag[], { nodes, bySha }: CommitGraph, choice: TagChoice): Releases {
  const { chosen, remarks } = chooseTags(
    tags.filter(({ sha }) => bySha.has(sha)),
    choice,
  );
  const positionOf = ({ sha }: Tag): number => bySha.get(sha)?.position ?? 0;
  const oldestFirst = chosen.toSorted((a, b) => positionOf(a) - positionOf(b) || compareNaturally(b.name, a.name));

  const byPosition = nodes.map((): string | undefined => undefined);
  for (const { name, sha } of oldestFirst) {
    const pending = [bySha.get(sha)];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (byPosition[node.position] !== undefined) continue;
      byPosition[node.position] = name;
      pending.push(...node.parents);
    }
  }
  return { names: oldestFirst.map(({ name }) => name), byPosition, remarks };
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
