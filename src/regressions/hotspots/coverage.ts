import lcovParse from 'lcov-parse';
import { groupBy } from '../../core/collections.js';
import { UsageError } from '../../core/errors.js';
import { forwardSlashes, nameOf } from '../../sources/files/paths.js';

type LcovRecord = lcovParse.LcovFile;

/** The share of lines covered, for those of `paths` that the LCOV text mentions. */
export function lineCoverage(file: string, lcov: string, paths: readonly string[]): Map<string, number> {
  const bySource = groupBy(parseLcov(lcov), ({ file: source }) => forwardSlashes(source).replace(/^\.\//, ''));
  if (bySource.size === 0)
    throw new UsageError(
      `${file} is not an LCOV file: it has no SF: line.`,
      'Give `coverage` the lcov.info that your test run writes.',
    );
  const byName = groupBy(paths, nameOf);
  const coverage = new Map<string, number>();
  for (const [source, records] of bySource) {
    // macOS may report an accent as two characters where git has one.
    const path = [source, source.normalize()]
      .map((spelling) => matchPath(spelling, byName.get(nameOf(spelling)) ?? []))
      .find(Boolean);
    const share = coveredShare(records);
    if (path !== undefined && Number.isFinite(share)) coverage.set(path, Math.min(1, share));
  }
  return coverage;
}

function parseLcov(lcov: string): LcovRecord[] {
  let records: LcovRecord[] = [];
  // It calls back at once, and keeps a record only when it meets that record's end.
  lcovParse.source(`${lcov}\nend_of_record`, (_error, parsed = []) => {
    records = parsed.filter(({ file }) => Boolean(file));
  });
  return records;
}

/** A file may have several records, as when shards were joined. A line is covered if any of them ran it. */
function coveredShare(records: readonly LcovRecord[]): number {
  const details = records.flatMap(({ lines }) => lines.details);
  const countLines = (some: typeof details): number => new Set(some.map(({ line }) => line)).size;
  if (details.length > 0) return countLines(details.filter(({ hit }) => hit > 0)) / countLines(details);
  const totals = records.at(-1)?.lines;
  return totals ? totals.hit / totals.found : NaN;
}

/** Reports name a file by an absolute path, or relative to a package. */
function matchPath(source: string, candidates: readonly string[]): string | undefined {
  const [longest] = candidates.filter((path) => `/${source}`.endsWith(`/${path}`)).sort((a, b) => b.length - a.length);
  const below = candidates.filter((path) => path.endsWith(`/${source}`));
  return longest ?? (below.length === 1 ? below[0] : undefined);
}
