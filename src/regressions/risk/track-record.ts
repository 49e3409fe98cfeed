import { posix } from 'node:path';

/** A file of a change, with its share of the change. The shares add up to 1. */
export interface Share {
  path: string;
  share: number;
}

interface Tally {
  /** Changes that needed a fix. */
  faults: number;
  /** How many their sizes would have led one to expect. */
  expected: number;
}

/** The tallies that one file's change counted in, and for how much. */
export interface Stake {
  tallies: Tally[];
  weight: number;
}

const halfLifeChanges = 3000;
/** As many faults as a level must see before it counts for as much as the level above it. */
const priorFaults = 2;

/**
 * How much more often changes to a file needed a fix than their size explains. A file with little history takes after
 * its folder, and a folder after its kind of file, so the estimate moves only as far as the evidence allows.
 */
export class TrackRecord {
  readonly #all: Tally = { faults: 0, expected: 0 };
  readonly #groups = new Map<string, Tally>();
  /** From the widest level to the file itself. */
  readonly #levels = new Map<string, Tally[]>();
  /** Each change counts for a little more than the one before, which ages the past without revisiting it. */
  #unit = 1;

  /** Above 1 where faults are more common than usual. */
  ratio(shares: readonly Share[]): number {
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
  expect(shares: readonly Share[], chance: number): Stake[] {
    this.#unit *= 2 ** (1 / halfLifeChanges);
    return shares.map(({ path, share }) => {
      const stake = { tallies: this.#levelsOf(path), weight: share * this.#unit };
      for (const tally of stake.tallies) tally.expected += chance * stake.weight;
      this.#all.expected += chance * stake.weight;
      return stake;
    });
  }

  blame(stakes: readonly Stake[]): void {
    for (const { tallies, weight } of stakes) for (const tally of [this.#all, ...tallies]) tally.faults += weight;
  }

  rename(from: string, to: string): void {
    this.#levels.set(to, [...this.#groupsOf(to), ...this.#levelsOf(from).slice(-1)]);
  }

  #levelsOf(path: string): Tally[] {
    const levels = this.#levels.get(path) ?? [...this.#groupsOf(path), { faults: 0, expected: 0 }];
    this.#levels.set(path, levels);
    return levels;
  }

  #groupsOf(path: string): Tally[] {
    return [`*${posix.extname(path)}`, `${posix.dirname(path)}/`].map((name) => {
      const tally = this.#groups.get(name) ?? { faults: 0, expected: 0 };
      this.#groups.set(name, tally);
      return tally;
    });
  }
}
