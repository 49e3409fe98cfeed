import { memoize, sum } from 'es-toolkit';
import { addTo } from '../../core/collections.js';
import { daysBetween } from '../../core/time.js';
import { unpack, type Cache } from '../../state/cache.js';
import { KeyedCache } from '../../state/keyed-cache.js';
import type { FileEdit } from '../history/read-digests.js';
import type { PastCommit, Timeline } from '../history/timeline.js';
import { lineInParent, rangeInParent, type LineRange } from './lineage.js';
import type { Probe } from './probes.js';

/** A version of a file, with the commit that first had it. */
interface BlamedVersion {
  commit: PastCommit;
  edit: FileEdit;
  /** The way back through each parent, once it has been needed. */
  steps: ParentStep[] | undefined;
}

interface ParentStep {
  side: number[];
  parent: BlamedVersion | undefined;
}

/** Exponents and log-odds of a suspect's features, fitted to fixes that name their cause. */
const coefficients = { votes: 0.85, age: -0.67, sharedFiles: 0.75, linesAddedThere: 0.09, linesRemoved: -0.07 };
const youngestDays = 30;
/** With a smaller share of the odds, the likeliest commit is usually wrong, and none is named. */
const leastShare = 0.3;

/** Traces lines back through patches that were already read, so no fix costs a git process. */
export class Blame {
  readonly #versions = memoize(() => versionsIn(this.timeline.commits));
  /** Stands for the dates up to each position. One that was corrected as lying in the future changes when it passes. */
  readonly #datesUpTo = memoize(() => {
    let total = 0;
    return this.timeline.commits.map(({ time }) => (total += time));
  });
  /** The empty string stands for no suspect. */
  readonly #suspects: KeyedCache<string>;

  constructor(
    private readonly timeline: Pick<Timeline, 'commits'>,
    cache: Cache,
  ) {
    // A suspect depends on how far back the history was read, and on the gaps in it.
    const gaps = timeline.commits.filter(({ files }) => files[0] && files[0].sides === undefined).length;
    this.#suspects = new KeyedCache(cache, 'suspects', `${timeline.commits[0]?.sha ?? ''} ${gaps}`);
  }

  /** The commit that most likely brought in what `fix` corrects, from the code alone. */
  suspectOf(fix: PastCommit): string | undefined {
    if (!fix.analysis) return undefined;
    const key = `${fix.sha} ${this.#datesUpTo()[fix.position] ?? 0}`;
    const cached = this.#suspects.get(key);
    if (cached !== undefined) return cached || undefined;
    const suspect = likeliest(fix, this.#votes(unpack(fix.analysis.probes)))?.sha;
    this.#suspects.set(key, suspect ?? '');
    return suspect;
  }

  /** Spares later runs the suspects found so far. */
  save(): void {
    this.#suspects.save();
  }

  /** The commit that wrote each of these lines. Undefined where the trail leads into history that was not read. */
  authorsOf(blob: number, lines: readonly number[]): (PastCommit | undefined)[] {
    const versions = this.#versions();
    return lines.map((line) => authorOf(versions, blob, line));
  }

  /** Every commit that wrote, changed or removed something among these lines, as `git log -L` would list them. */
  editorsOf(blob: number, lines: LineRange): Set<PastCommit> {
    const versions = this.#versions();
    const editors = new Set<PastCommit>();
    const visited = new Set<BlamedVersion>();
    const pending = [{ version: versions.get(blob), range: lines }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { version } = next;
      if (!version || visited.has(version)) continue;
      visited.add(version);
      for (const { side, parent } of (version.steps ??= stepsOf(versions, version))) {
        const { range, isEdited } = rangeInParent(side, next.range);
        if (isEdited && version.commit.isChange) editors.add(version.commit);
        if (range[0] <= range[1]) pending.push({ version: parent, range });
      }
    }
    return editors;
  }

  #votes(probes: readonly Probe[]): Map<PastCommit, number> {
    const votes = new Map<PastCommit, number>();
    for (const { blob, lines, weights } of probes) {
      this.authorsOf(blob, lines).forEach((author, index) => {
        if (author) addTo(votes, author, weights[index] ?? 0);
      });
    }
    return votes;
  }
}

function versionsIn(commits: readonly PastCommit[]): Map<number, BlamedVersion> {
  const versions = new Map<number, BlamedVersion>();
  for (const commit of commits) {
    for (const edit of commit.files) {
      if (edit.blob !== 0 && !versions.has(edit.blob)) versions.set(edit.blob, { commit, edit, steps: undefined });
    }
  }
  return versions;
}

function stepsOf(versions: ReadonlyMap<number, BlamedVersion>, { commit, edit }: BlamedVersion): ParentStep[] {
  return (edit.sides === undefined ? [] : unpack(edit.sides)).map((side) => {
    const parent = versions.get(side[0] ?? 0);
    // Content from before the history that was read may come back later, and must not pass for its own origin.
    return { side, parent: parent && parent.commit.position < commit.position ? parent : undefined };
  });
}

function authorOf(versions: ReadonlyMap<number, BlamedVersion>, blob: number, line: number): PastCommit | undefined {
  let version = versions.get(blob);
  let place = line;
  while (version) {
    const current = version;
    for (const { side, parent } of (current.steps ??= stepsOf(versions, current))) {
      const earlier = lineInParent(side, place);
      if (earlier === undefined) continue;
      version = parent;
      place = earlier;
      break;
    }
    if (version === current) return isWrittenBy(current.edit, place) ? current.commit : undefined;
  }
  return undefined;
}

/** A probe may point past the end of a file, and so of its first version. An import's lines were not counted. */
function isWrittenBy({ status, additions, sides }: FileEdit, line: number): boolean {
  return sides !== undefined && (status !== 'added' || additions === 0 || line <= additions);
}

function likeliest(fix: PastCommit, votes: Map<PastCommit, number>): PastCommit | undefined {
  const fixed = new Set(fix.files.map(({ path }) => path));
  const odds = [...votes].map(([commit, weight]) => {
    const shared = commit.files.filter(({ path }) => fixed.has(path));
    const logOdds =
      coefficients.votes * Math.log(weight) +
      coefficients.age * Math.log(youngestDays + Math.max(0, daysBetween(commit.time, fix.time))) +
      (coefficients.sharedFiles * shared.length) / fixed.size +
      coefficients.linesAddedThere * Math.log1p(sum(shared.map(({ additions }) => additions))) +
      coefficients.linesRemoved * Math.log1p(sum(commit.files.map(({ deletions }) => deletions)));
    return { commit, odds: Math.exp(logOdds) };
  });
  const [best] = odds.toSorted((a, b) => b.odds - a.odds || b.commit.position - a.commit.position);
  return best && best.odds >= leastShare * sum(odds.map((entry) => entry.odds)) ? best.commit : undefined;
}
