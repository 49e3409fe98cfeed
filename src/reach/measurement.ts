import { memoize } from 'es-toolkit';
import type { TreeFile } from '../sources/files/file-tree.js';

/** An index into a measurement's `sets`. */
type SetId = number;

/** What the test files did with one file of the project. */
export interface MeasuredFile {
  path: string;
  /** Its content when it was measured. Absent where that was not committed. */
  blob?: string | undefined;
  /** The tests that ran any of it, or loaded it as a module. */
  loaded: SetId;
  /** The tests that depend on all of its text. */
  read: SetId;
  /** Those that ran each function, by {@link functionKey}. A function that is not listed was not seen to exist. */
  functions: [key: string, tests: SetId][];
}

/** Some tests that depend on a folder. Its path is empty, or ends in a slash. */
export type MeasuredFolder = [folder: string, tests: SetId];

/** What one run of the default branch saw each test file reach. */
export interface Measurement {
  commit: string;
  /** Seconds since the epoch. */
  measuredAt: number;
  /** Stands for the job, leg, shard and command. */
  source: string;
  isShard: boolean;
  tests: string[];
  /** The distinct sets of tests, each a bit for each test, in hexadecimal. Most are shared by many functions. */
  sets: string[];
  files: MeasuredFile[];
  /** The folders whose entries were listed. */
  listed: MeasuredFolder[];
  /** The files and folders that were looked for, whether or not they existed. None ends in a slash. */
  checked: [path: string, tests: SetId][];
  /** The folders that hold build output which was loaded, and so stands for sources that were not. */
  built: MeasuredFolder[];
  /** The tests that did what cannot be followed, such as starting a process. */
  opaque: SetId;
  /** The lockfiles and the build and test configuration of the run. */
  settings: TreeFile[];
}

/** A set of tests, by their places in a measurement. */
export class TestSet {
  readonly bits: Uint8Array;

  constructor(size: number) {
    this.bits = new Uint8Array(Math.ceil(size / 8));
  }

  add(places: readonly number[]): void {
    for (const place of places) this.bits[place >> 3] = (this.bits[place >> 3] ?? 0) | (1 << (place & 7));
  }

  toString(): string {
    return Buffer.from(this.bits.subarray(0, this.bits.findLastIndex(Boolean) + 1)).toString('hex');
  }
}

function placesIn(set: string): number[] {
  const places: number[] = [];
  for (const [index, byte] of Buffer.from(set, 'hex').entries())
    for (let bit = 0; byte >> bit; bit++) if ((byte >> bit) & 1) places.push(index * 8 + bit);
  return places;
}

export function testsIn({ tests, sets }: Measurement, set: SetId | undefined): string[] {
  return placesIn(sets[set ?? -1] ?? '').flatMap((place) => tests[place] ?? []);
}

/** Numbers the distinct sets. */
export function setTable(): { idOf: (set: TestSet) => SetId; sets: () => string[] } {
  const ids = new Map<string, SetId>();
  return {
    idOf(set) {
      const text = set.toString();
      if (!ids.has(text)) ids.set(text, ids.size);
      return ids.get(text) ?? 0;
    },
    sets: () => [...ids.keys()],
  };
}

/** The measurement of only some of its tests. */
export function restrict(measurement: Measurement, isKept: (test: string) => boolean): Measurement {
  const tests = measurement.tests.filter(isKept);
  if (tests.length === measurement.tests.length) return measurement;
  const newPlaces = new Map(tests.map((test, place) => [test, place]));
  const table = setTable();
  const moved = memoize((id: SetId) => {
    const set = new TestSet(tests.length);
    set.add(testsIn(measurement, id).flatMap((test) => newPlaces.get(test) ?? []));
    return table.idOf(set);
  });
  const none = moved(-1);
  const moveAll = <Key>(entries: [Key, SetId][]): [Key, SetId][] => entries.map(([key, id]) => [key, moved(id)]);
  const files = measurement.files
    .filter(({ loaded, read }) => moved(loaded) !== none || moved(read) !== none)
    .map((file) => ({
      ...file,
      loaded: moved(file.loaded),
      read: moved(file.read),
      functions: moveAll(file.functions),
    }));
  const [listed, built, opaque] = [moveAll(measurement.listed), moveAll(measurement.built), moved(measurement.opaque)];
  const checked = moveAll(measurement.checked);
  return { ...measurement, tests, files, listed, checked, built, opaque, sets: table.sets() };
}

/**
 * What a function is stored under, from its name in the source or at run time. Names need no source map, and outlast
 * edits that move lines. Functions that share a key count as one, which can only select more. Empty for no name.
 */
export function functionKey(path: string, name: string): string {
  if (path.endsWith('.py')) return name.endsWith('>') ? '' : name.split('.').slice(-2).join('.');
  return path.endsWith('.go') ? name : scriptKey(name);
}

/** V8 says `get total` and `exports.total`, and compilers rename to `total2`, `total$1`, `_total` and `total_fn`. */
const scriptKey = memoize((name: string) =>
  name
    .slice(Math.max(name.lastIndexOf('.'), name.lastIndexOf(' ')) + 1)
    .replace(/^<.*|^[_#$]+|(?:_fn|_get|_set)?[$_\d]*$/g, ''),
);
