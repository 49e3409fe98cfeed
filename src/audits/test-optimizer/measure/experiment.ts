import { fingerprint } from '../../../core/plain-data.js';
import type { FollowUp } from '../files/formats.js';
import type { Effort, Risk } from '../heuristics.js';

/** A change to try. */
export interface Experiment {
  id: string;
  heuristic: string;
  /** The rest of a commit's subject. */
  action: string;
  evidence: string;
  effort: Effort;
  risk: Risk;
  /** What a person must make sure of, since a green run cannot show it. */
  prerequisite?: string;
  line?: number;
  /** As `git apply` reads it in the project's folder. */
  patch?: Buffer;
  flags?: string;
  /** Tests to leave out. That can be timed, but never validated. */
  leaveOut?: string[];
  /** Of the experiments that share this, only the best can be planned. */
  choice?: string;
  /** It is not tried once the experiment with this id is validated. */
  supersededBy?: string;
  /** Smaller changes, to try one by one if this one breaks a test. */
  parts?: Experiment[];
}

export interface Ideas {
  experiments: Experiment[];
  /** What was found, but cannot be tried. */
  followUps: FollowUp[];
}

export function noIdeas(): Ideas {
  return { experiments: [], followUps: [] };
}

/** The same in every scan that finds the same thing, and fit for a file name. */
export function idOf(heuristic: string, target: string, ...evidence: unknown[]): string {
  const slug = target.replace(/\W+/g, '_').replace(/^_+/, '').slice(0, 32).replace(/_+$/, '') || 'suite';
  return `${heuristic}-${slug}-${fingerprint([target, ...evidence]).slice(0, 4)}`;
}
