import type { Place } from '../../../report/change-facts.js';
import type { Layer } from '../documents/feature.js';

/** Something that a gate holds against a feature. */
export interface Objection extends Place {
  rule: string;
  /** A blocker fails the run once a decision is due. A violation fails it at any time. */
  weight: 'violation' | 'blocker' | 'warning' | 'notice';
  message: string;
  /** The phase in which it can be fixed. */
  returnTo: number;
  /** While the decision is pending, it is reported only from this phase on. */
  fromPhase: number;
}

export const phaseNames: Record<number, string> = {
  1: 'product design',
  2: 'technical solution',
  3: 'test plan',
  4: 'test code',
  5: 'business code',
  6: 'pre-release testing',
  7: 'system audit',
  8: 'acceptance',
};

export const phaseOfLayer: Record<Layer, number> = { requirement: 1, design: 2, test: 4, code: 5, config: 6 };

export function describePhase(phase: number): string {
  return `phase ${phase} (${phaseNames[phase] ?? ''})`;
}

export function blocks({ weight }: Objection): boolean {
  return weight === 'blocker' || weight === 'violation';
}

export function objection(
  rule: string,
  weight: Objection['weight'],
  { path, line }: Place,
  message: string,
  returnTo: number,
  fromPhase = returnTo,
): Objection {
  return { rule, weight, path, line, message, returnTo, fromPhase };
}
