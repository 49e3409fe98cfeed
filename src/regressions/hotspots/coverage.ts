import { groupBy } from '../../core/collections.js';
import { UsageError } from '../../core/errors.js';
import { forwardSlashes, nameOf } from '../../sources/files/paths.js';

interface Section {
  hits: Map<string, boolean>;
  found: number;
  hit: number;
}

/** The share of lines covered, for those of `paths` that the LCOV text mentions. */
export function lineCoverage(file: string, lcov: string, paths: readonly string[]): Map<string, number> {
  const sections = readSections(lcov);
  if (sections.size === 0)
    throw new UsageError(
      `${file} is not an LCOV file: it has no SF: line.`,
      'Give `coverage` the lcov.info that your test run writes.',
    );
  const byName = groupBy(paths, nameOf);
  const coverage = new Map<string, number>();
  for (const [source, { hits, found, hit }] of sections) {
    // macOS may report an accent as two characters where git has one.
    const path = [source, source.normalize()]
      .map((spelling) => matchPath(spelling, byName.get(nameOf(spelling)) ?? []))
      .find(Boolean);
    const share = hits.size > 0 ? [...hits.values()].filter(Boolean).length / hits.size : hit / found;
    if (path !== undefined && Number.isFinite(share)) coverage.set(path, Math.min(1, share));
  }
  return coverage;
}

/** A file may have several sections, as when shards were joined. A line is covered if any of them ran it. */
function readSections(lcov: string): Map<string, Section> {
  const sections = new Map<string, Section>();
  let section: Section | undefined;
  for (const line of lcov.split('\n')) {
    const [, tag, value = ''] = /^(SF|DA|LF|LH):(.*)/.exec(line.trim()) ?? [];
    if (tag === 'SF') {
      const source = forwardSlashes(value.trim()).replace(/^\.\//, '');
      section = sections.get(source) ?? { hits: new Map(), found: 0, hit: 0 };
      sections.set(source, section);
    } else if (section && tag === 'DA') {
      const [number = '', runs] = value.split(',');
      section.hits.set(number, section.hits.get(number) === true || Number(runs) > 0);
    } else if (section && tag !== undefined) section[tag === 'LF' ? 'found' : 'hit'] = Number(value);
  }
  return sections;
}

/** Reports name a file by an absolute path, or relative to a package. */
function matchPath(source: string, candidates: readonly string[]): string | undefined {
  const [longest] = candidates.filter((path) => `/${source}`.endsWith(`/${path}`)).sort((a, b) => b.length - a.length);
  const below = candidates.filter((path) => path.endsWith(`/${source}`));
  return longest ?? (below.length === 1 ? below[0] : undefined);
}
