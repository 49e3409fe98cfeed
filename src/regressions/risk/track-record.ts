import { posix } from 'node:path';
import { getOrAdd } from '../../core/collections.js';

/** A file of a change, with its share of the change. The shares add up to 1. */
export interface FileShare {
  path: string;
  share: number;
}

interface FaultCount {
  /** Changes that needed a fix. */
  faults: number;
  /** How many their sizes would have led one to expect. */
  expected: number;
}

/** The counts that one file's change added to, and by how much. */
export interface Contribution {
  counts: FaultCount[];
  weight: number;
}

const halfLifeChanges = 3000;
/** As many faults as a level must see before it counts for as much as the level above it. */
const priorFaults = 2;

/**
 * How much more often changes to a file needed a fix than their size explains. A file with little history is shrunk towards
 * its folder, and a folder towards its kind of file, so the estimate moves only as far as the evidence allows.
 */
export class TrackRecord {
  readonly #all: FaultCount = { faults: 0, expected: 0 };
  readonly #groups = new Map<string, FaultCount>();
  /** From the widest level to the file itself. */
  readonly #levels = new Map<string, FaultCount[]>();
  /** Each change counts for a little more than the one before, which ages the past without revisiting it. */
  #unit = 1;

  /** Above 1 where faults are more common than usual. */
  ratio(shares: readonly FileShare[]): number {
    const prior = priorFaults * this.#unit;
    const usual = (this.#all.faults + this.#unit) / (this.#all.expected + this.#unit);
    let total = 0;
    for (const { path, share } of shares) {
      let ratio = 1;
      for (const { faults, expected } of this.#levelsOf(path))
        ratio = (faults + prior * ratio) / (expected * usual + prior);
      total += share * ratio;
    }
    return total || 1;
  }

  /** Counts a change that its size gives this chance of a fault. */
  expect(shares: readonly FileShare[], chance: number): Contribution[] {
    this.#unit *= 2 ** (1 / halfLifeChanges);
    return shares.map(({ path, share }) => {
      const contribution = { counts: this.#levelsOf(path), weight: share * this.#unit };
      for (const faultCount of contribution.counts) faultCount.expected += chance * contribution.weight;
      this.#all.expected += chance * contribution.weight;
      return contribution;
    });
  }

  blame(contributions: readonly Contribution[]): void {
    for (const { counts, weight } of contributions)
      for (const faultCount of [this.#all, ...counts]) faultCount.faults += weight;
  }

  rename(from: string, to: string): void {
    this.#levels.set(to, [...this.#groupsOf(to), ...this.#levelsOf(from).slice(-1)]);
  }

  #levelsOf(path: string): FaultCount[] {
    let levels = this.#levels.get(path);
    if (!levels) this.#levels.set(path, (levels = [...this.#groupsOf(path), { faults: 0, expected: 0 }]));
    return levels;
  }

  #groupsOf(path: string): FaultCount[] {
    return [`*${posix.extname(path)}`, `${posix.dirname(path)}/`].map((name) => {
      return getOrAdd(this.#groups, name, () => ({ faults: 0, expected: 0 }));
    });
  }
}
