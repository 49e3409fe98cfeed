import type { Caveats } from '../core/caveats.js';
import { append } from '../core/collections.js';
import { noCache, type Cache } from '../state/cache.js';
import type { StateSnapshot } from '../state/state-store.js';
import type { Stored } from '../state/stored-file.js';
import type { Context } from '../project/context.js';
import type { Knowledge } from './model/knowledge.js';
import { learn, noKnowledge } from './model/learn.js';
import type { Build, RecordedRun } from './build.js';
import { historyFolders, summaryPath } from './layout.js';
import { buildOf, mergeRuns } from './merge.js';
import { decodeRuns } from './runs-file.js';
import { addToSummary, decodeSummary, emptySummary, modelVersion, type Summary } from './summary-file.js';

export interface RecentRuns {
  /** By id, oldest first. */
  runs: Map<string, RecordedRun>;
  /** The files that hold each. */
  paths: Map<string, string[]>;
}

const cacheName = 'test-summary';

/** The stored test history at one moment. A file that cannot be read is reported and passed over. */
export class StoredHistory {
  readonly #contents = new Map<string, Buffer | undefined>();

  constructor(
    readonly snapshot: StateSnapshot,
    private readonly caveats: Caveats,
    private readonly cache: Cache = noCache,
  ) {}

  static async open(context: Pick<Context, 'state' | 'caveats'> & { cache?: Cache }): Promise<StoredHistory> {
    return new StoredHistory(await (await context.state()).snapshot(), context.caveats, context.cache);
  }

  /** Every build, oldest first. This reads all the archives. */
  async builds(): Promise<Build[]> {
    const builds: Build[] = [];
    for await (const run of this.runs()) builds.push(buildOf(run));
    // Imported reports, and a laptop's own runs, are stored out of turn.
    return builds.sort((a, b) => a.time - b.time);
  }

  /** The runs in the order in which they were stored: those of all archives or of the newest few, and the recent ones. */
  async *runs(newestArchives = Infinity): AsyncGenerator<RecordedRun> {
    yield* this.#allRuns((await this.recent()).runs, newestArchives);
  }

  /** How many of the newest archives hold all the runs that were made since this time, or stored after one that was. */
  async archivesSince(time: number): Promise<number> {
    const archived = (await this.summary())?.runs;
    const first = archived?.find((run) => run.time >= time);
    if (!archived || first === archived[0]) return Infinity;
    if (!first) return 0;
    const archives = await this.snapshot.list(historyFolders.archive);
    // Archives are of about one size, so one request nearly always brings those that are needed.
    const share = 1 - archived.indexOf(first) / archived.length;
    await this.#fetch(archives.slice(-Math.ceil(share * archives.length) - 1));
    for (const [newer, path] of archives.toReversed().entries())
      if ((await this.runsIn(path))?.some(({ id }) => id === first.id)) return newer + 1;
    return Infinity;
  }

  /** What the model makes of every build, or of every build but one. */
  async knowledge(leftOutId?: string): Promise<Knowledge> {
    const { runs } = await this.recent();
    const summary = (await this.summary()) ?? (await this.#derivedSummary());
    // A late leg or attempt changes a run that the summary has already counted.
    const isCurrent = !summary.runs.some(({ id }) => runs.has(id) || id === leftOutId);
    const knowledge = isCurrent ? summary.knowledge : noKnowledge();
    for await (const run of isCurrent ? runs.values() : this.#allRuns(runs)) {
      if (run.id !== leftOutId) learn(knowledge, buildOf(run));
    }
    return knowledge;
  }

  /** What is stored of one run so far. */
  async run(id: string): Promise<RecordedRun | undefined> {
    const { runs } = await this.recent();
    if ((await this.summary())?.runs.every((run) => run.id !== id)) return runs.get(id);
    for await (const run of this.#allRuns(runs)) if (run.id === id) return run;
    return undefined;
  }

  async recent(): Promise<RecentRuns> {
    const recent: RecentRuns = { runs: new Map(), paths: new Map() };
    const paths = await this.snapshot.list(historyFolders.recent);
    // The summary is nearly always wanted next.
    await this.#fetch([...paths, summaryPath(await this.snapshot.list(historyFolders.archive))]);
    for (const path of paths) {
      for (const run of (await this.runsIn(path)) ?? []) {
        const earlier = recent.runs.get(run.id);
        recent.runs.set(run.id, earlier ? mergeRuns(earlier, run) : run);
        append(recent.paths, run.id, path);
      }
    }
    return recent;
  }

  /** Undefined where the archives have no readable summary. */
  async summary(): Promise<Summary | undefined> {
    const archives = await this.snapshot.list(historyFolders.archive);
    if (archives.length === 0) return emptySummary();
    return this.#read(summaryPath(archives), decodeSummary);
  }

  runsIn(path: string): Promise<RecordedRun[] | undefined> {
    return this.#read(path, decodeRuns);
  }

  /** A laptop lacks a stored summary whenever a fetch has brought new archives, and should not replay them each time. */
  async #derivedSummary(): Promise<Summary> {
    const archives = await this.snapshot.list(historyFolders.archive);
    const path = summaryPath(archives);
    const cached = this.cache.read(cacheName, modelVersion) as { path: string; summary: Summary } | undefined;
    if (cached?.path === path) return cached.summary;
    const summary = emptySummary();
    for await (const run of this.#allRuns(new Map())) addToSummary(summary, run);
    if (!this.caveats.partial) this.cache.write(cacheName, modelVersion, { path, summary });
    return summary;
  }

  async *#allRuns(recent: ReadonlyMap<string, RecordedRun>, newestArchives = Infinity): AsyncGenerator<RecordedRun> {
    const unarchived = new Map(recent);
    const seen = new Set<string>();
    const archives = await this.snapshot.list(historyFolders.archive);
    const paths = archives.slice(Math.max(0, archives.length - newestArchives));
    await this.#fetch(paths);
    for (const path of paths) {
      for (const run of (await this.runsIn(path)) ?? []) {
        // A local folder lies over the fetched branch, and each may have archived the same run.
        if (seen.has(run.id)) continue;
        seen.add(run.id);
        const late = unarchived.get(run.id);
        unarchived.delete(run.id);
        yield late ? mergeRuns(run, late) : run;
      }
    }
    yield* unarchived.values();
  }

  /** On a branch each call is a request, however many files it asks for. */
  async #fetch(paths: readonly string[]): Promise<void> {
    const wanted = paths.filter((path) => !this.#contents.has(path));
    const contents = wanted.length > 0 ? await this.snapshot.read(wanted) : undefined;
    for (const path of wanted) this.#contents.set(path, contents?.get(path));
  }

  async #read<Data>(path: string, decode: (path: string, bytes: Buffer) => Stored<Data>): Promise<Data | undefined> {
    await this.#fetch([path]);
    const bytes = this.#contents.get(path);
    const file = bytes && decode(path, bytes);
    if (file?.status === 'ok') return file.data;
    if (file && path.startsWith(historyFolders.summary)) this.caveats.note(file.problem);
    else if (file) this.caveats.leftOut(file.problem);
    return undefined;
  }
}

export async function loadBuilds(context: Context): Promise<Build[]> {
  return (await StoredHistory.open(context)).builds();
}
