import type { SpecEntry } from '../features.js';

const inferences = [
  'spec lists the test',
  'shared wording',
  'committed with the spec',
  'only spec with the id at the time',
  'neighbouring references',
] as const;

/** How a reference's spec was identified, strongest first. */
export type LinkEvidence =
  | 'named beside the id'
  | 'named by a banner'
  | 'named by the file'
  | 'only spec with the id'
  | 'same title'
  | 'its steps are defined'
  | (typeof inferences)[number];

export function isInferred(evidence: LinkEvidence): boolean {
  return inferences.some((inference) => inference === evidence);
}

export type Meaning<Meant = SpecEntry> =
  | { kind: 'resolved'; entry: Meant; evidence: LinkEvidence }
  /** The likeliest come first. `among` counts every spec that defines the id. */
  | { kind: 'ambiguous'; candidates: Meant[]; among: number }
  | { kind: 'undefined'; /** The spec that the test names. */ spec?: { name: string; wasRead: boolean } };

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

/** What a reference means, or may mean. */
export function entriesOf(meaning: Meaning): SpecEntry[] {
  if (meaning.kind === 'resolved') return [meaning.entry];
  return meaning.kind === 'ambiguous' ? meaning.candidates : [];
}

export function mapMeaning<From, To>(meaning: Meaning<From>, swap: (entry: From) => To): Meaning<To> {
  if (meaning.kind === 'resolved') return { kind: 'resolved', entry: swap(meaning.entry), evidence: meaning.evidence };
  return meaning.kind === 'ambiguous' ? { ...meaning, candidates: meaning.candidates.map(swap) } : meaning;
}
