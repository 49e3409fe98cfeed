import { sum } from 'es-toolkit';
import type { StateChange } from '../state/state-store.js';
import type { RecordedRun } from './build.js';
import type { StoredHistory } from './history.js';
import { archivePath, historyFolders, positionOf, summaryPath } from './layout.js';
import { mergeRuns } from './merge.js';
import { expiredRuns, oldestFirst, batchShare, type Retention } from './retention.js';
import { encodeRuns, withSteadyDurations } from './runs-file.js';
import { addToSummary, decodeSummary, emptySummary, encodeSummary, type Summary } from './summary-file.js';

const mostRecentRuns = 10;
/** These are left out of the archive, since more of their legs may be on the way. */
const recentRunsLeft = 4;
/** Only the newest archive is rewritten as runs arrive, and these limits keep that cheap. */
const archiveLimits = { runs: 100, results: 1_000_000 };

export interface Compaction {
  /** Undefined where nothing is due. */
  change: StateChange | undefined;
  /** How many runs are stored after it. */
  runs: number;
  /** The runs that it drops, with the limit that drops each. */
  dropped: Map<string, keyof Retention>;
}

interface CompactionWork {
  /** Recent legs and attempts of runs that are in an archive already. */
  late: Map<string, RecordedRun>;
  expired: Compaction['dropped'];
  arriving: RecordedRun[];
  /** The summary to go on from, where no archived run changes. */
  summary: Summary | undefined;
}

/** Moves older runs to the archive, applies the retention limits, and brings the summary up to date. */
export async function planCompaction(history: StoredHistory, retention: Retention, now: number): Promise<Compaction> {
  const { snapshot } = history;
  const [recent, summary, allArchives] = [
    await history.recent(),
    await history.summary(),
    await snapshot.list(historyFolders.archive),
  ];
  const archived = summary?.runs ?? (await listArchived(history, allArchives));
  const archivedIds = new Set(archived.map(({ id }) => id));
  const late = new Map([...recent.runs].filter(([id]) => archivedIds.has(id)));
  const fresh = [...recent.runs.values()].filter(({ id }) => !late.has(id));

  const expired = expiredRuns([...archived, ...fresh], retention, now);
  const living = fresh.filter(({ id }) => !expired.has(id));
  const arriving = living.length > mostRecentRuns ? living.slice(0, -recentRunsLeft) : [];
  const summaries = await snapshot.read(await snapshot.list(historyFolders.summary));
  const lacksSummary = !summary && !summaries.has(summaryPath(allArchives));
  if (late.size + expired.size + arriving.length === 0 && !lacksSummary) {
    return { change: undefined, runs: archived.length + fresh.length, dropped: expired };
  }
  const oldest = oldestFirst([...archived, ...fresh], now).map(({ id }) => id);
  for (const id of await runsOverSize(history, allArchives, oldest, retention['max-megabytes'])) {
    if (!expired.has(id)) expired.set(id, 'max-megabytes');
  }

  const untouched = late.size === 0 && !archived.some(({ id }) => expired.has(id));
  const next = await rewriteArchives(history, allArchives, {
    late,
    expired,
    arriving,
    summary: untouched ? summary : undefined,
  });
  const gone = [...expired.keys(), ...next.summary.runs.map(({ id }) => id)];
  const remove = [
    ...gone.flatMap((id) => recent.paths.get(id) ?? []),
    ...allArchives.filter((path) => !next.paths.includes(path)),
  ];

  const path = summaryPath(next.paths);
  // A summary without a damaged or newer archive would still be believed once that archive can be read.
  if (next.paths.length > 0 && next.isWhole && !summaries.has(path))
    next.write.set(path, encodeSummary(path, next.summary));
  for (const [old, bytes] of summaries) {
    const isReadable = (summary && old === summaryPath(allArchives)) || decodeSummary(old, bytes).status === 'ok';
    if (old !== path && isReadable) remove.push(old);
  }
  const change = { summary: 'Compact the test history', write: next.write, remove, compact: true };
  return {
    change: next.write.size + remove.length > 0 ? change : undefined,
    runs: next.summary.runs.length + living.length - arriving.length,
    dropped: expired,
  };
}

async function listArchived(history: StoredHistory, archives: readonly string[]): Promise<Summary['runs']> {
  const times = new Map<string, number>();
  for (const path of archives) for (const { id, time } of (await history.runsIn(path)) ?? []) times.set(id, time);
  return Array.from(times, ([id, time]) => ({ id, time }));
}

/** The oldest archived runs, as far as they take the history over its size. As many stay as the newest archive holds. */
async function runsOverSize(
  history: StoredHistory,
  archives: readonly string[],
  oldest: readonly string[],
  megabytes: number,
): Promise<string[]> {
  if (megabytes === Infinity) return [];
  const files = await history.snapshot.read(await history.snapshot.list('tests/'));
  let excess = sum([...files.values()].map(({ length }) => length)) - megabytes * 1e6;
  if (excess <= 0) return [];
  excess += batchShare * megabytes * 1e6;

  const bytesByRun = new Map<string, number>();
  let kept = 0;
  for (const path of archives) {
    const runs = (await history.runsIn(path)) ?? [];
    for (const { id } of runs) bytesByRun.set(id, (files.get(path)?.length ?? 0) / runs.length);
    kept = runs.length;
  }
  return oldest
    .filter((id) => bytesByRun.has(id))
    .slice(0, bytesByRun.size - kept)
    .filter((id) => {
      const isOver = excess > 0;
      excess -= bytesByRun.get(id) ?? 0;
      return isOver;
    });
}

/** Holds one archive in memory at a time. */
async function rewriteArchives(
  history: StoredHistory,
  archives: readonly string[],
  { late, expired, arriving, summary: known }: CompactionWork,
): Promise<{ paths: string[]; write: Map<string, Buffer>; summary: Summary; isWhole: boolean }> {
  const summary = known ?? emptySummary();
  const paths: string[] = [];
  const write = new Map<string, Buffer>();
  const count = (runs: readonly RecordedRun[]): void => {
    for (const run of runs) addToSummary(summary, run);
  };
  const store = (position: number, runs: readonly RecordedRun[], counted: number): void => {
    if (runs.length === 0) return;
    const steady = withSteadyDurations(runs);
    const bytes = encodeRuns(steady);
    const path = archivePath(position, bytes);
    paths.push(path);
    write.set(path, bytes);
    count(steady.slice(counted));
  };

  const waiting = [...arriving];
  const dropped = new Set(expired.keys());
  let isWhole = true;
  for (const path of archives) {
    const isLast = path === archives.at(-1);
    const stored = known && !isLast ? undefined : await history.runsIn(path);
    if (!known && !stored) isWhole = false;
    const runs = (stored ?? []).flatMap((run) => {
      if (dropped.has(run.id)) return [];
      // Any further copy of it goes.
      dropped.add(run.id);
      const added = late.get(run.id);
      return added ? mergeRuns(run, added) : run;
    });
    if (stored && isLast) fill(runs, waiting);
    if (stored && (runs.length !== stored.length || runs.some((run, index) => run !== stored[index]))) {
      store(positionOf(path), runs, known ? stored.length : 0);
    } else {
      paths.push(path);
      if (!known) count(runs);
    }
  }
  for (let position = positionOf(archives.at(-1)) + 1; waiting.length > 0; position++) {
    store(position, fill([], waiting), 0);
  }
  return { paths, write, summary, isWhole };
}

/** Moves as many waiting runs into an archive as it has room for. */
function fill(runs: RecordedRun[], waiting: RecordedRun[]): RecordedRun[] {
  const results = (): number => sum(runs.flatMap(({ parts }) => parts.map(({ tests }) => tests.length)));
  while (waiting.length > 0 && runs.length < archiveLimits.runs && results() < archiveLimits.results) {
    runs.push(...waiting.splice(0, 1));
  }
  return runs;
}
