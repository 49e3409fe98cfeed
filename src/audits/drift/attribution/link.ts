import type { Entry } from '../features.js';

/** How a reference's spec was told, strongest first. */
export type Evidence =
  | 'named beside the id'
  | 'named by a banner'
  | 'named by the file'
  | 'only spec with the id'
  | 'same title'
  | 'spec lists the test'
  | 'shared wording'
  | 'committed with the spec'
  | 'neighbouring references';

export type Meaning<Meant = Entry> =
  | { kind: 'told'; entry: Meant; evidence: Evidence }
  /** The likeliest come first. `among` counts every spec that defines the id. */
  | { kind: 'ambiguous'; candidates: Meant[]; among: number }
  | { kind: 'undefined'; /** The spec that the test names. */ spec?: string };

/** A reference in a test file, and what it means. */
export interface Link {
  path: string;
  line: number;
  id: string;
  key: string;
  prefix: string;
  /** The index of the test or suite that holds it. */
  test: number | undefined;
  /** It is only implied by a range, or may be no id at all, so it is no fault if nothing defines it. */
  isTentative: boolean;
  inRange: boolean;
  meaning: Meaning;
}
