export interface MutantOutcome {
  status: 'killed' | 'survived' | 'timeout' | 'invalid' | 'not-run';
  /** Why it was not run, in our own words. */
  reason?: string;
  /** What the runner said without any fault. It may hold secrets. */
  failure?: string;
}

/** The fault made a difference, if only to the compiler. */
export function isNoticed({ status }: MutantOutcome): boolean {
  return status !== 'survived' && status !== 'not-run';
}
