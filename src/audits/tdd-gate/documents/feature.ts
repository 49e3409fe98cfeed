/* What a feature's documents say, as plain data. */

import type { Place } from '../../../report/change-facts.js';

/** A folder that is named for a feature. */
export const featureFolder = /^(?:.*\/)?(?:\.tdd-pipeline\/([^/]+)|(\d{6}-[^/]+))(?=\/)/;

/** Something in a document that could not be understood. */
export interface DocumentProblem extends Place {
  message: string;
}

export interface Story {
  id: string;
  text: string;
  module: string | undefined;
}

export const markKinds = ['accept-risk', 'non-automatable', 'bad-requirement'] as const;
type MarkKind = (typeof markKinds)[number];

export interface GateCriterion extends Place {
  /** As written, or `module/AC-1` where split modules share an id. */
  id: string;
  stories: string[];
  priority: 'core' | 'secondary';
  text: string;
  /** The reason that a person gave for each mark. */
  marks: Partial<Record<MarkKind, string>>;
}

export interface Component extends Place {
  name: string;
  serves: GateCriterion[];
  /** Undefined where the design has no Files column. */
  files: string[] | undefined;
  module: string | undefined;
}

export interface PlannedTest extends Place {
  /** Empty for a row of the design matrix. */
  criteria: GateCriterion[];
  /** Set for a row of the design matrix. */
  designElement: string | undefined;
  type: 'unit' | 'integration' | 'manual';
  files: string[];
  /** The whole cell. It may be one title with commas in it, or the list that `names` holds. */
  title: string;
  names: string[];
}

export type CheckVerdict = 'passed' | 'failed' | 'not-applicable' | 'undecided';

export type Layer = 'requirement' | 'design' | 'test' | 'code' | 'config';

export interface SubPhase extends Place {
  name: string;
  result: string;
  verdict: CheckVerdict;
  rootCause: string | undefined;
  layer: Layer | undefined;
}

export interface ManualCheck extends Place {
  criterion: GateCriterion;
  verdict: CheckVerdict;
}

export interface AuditFinding extends Place {
  id: string;
  severity: 'C' | 'H' | 'M' | 'P' | 'L';
  open: boolean;
  status: string;
  description: string;
  layer: Layer | undefined;
}

export interface Round extends Place {
  kind: 'round';
  number: number;
  voided: boolean;
  /** Tells apart the reviews of one phase's modules, each of which counts from round 1. */
  title?: string;
  /** New C, H and M findings. Undefined where the round has no tally that can be read. */
  defects: number | undefined;
  leftOpen: number;
}

/** The log says here that the gate is passed. */
export interface PassClaim extends Place {
  kind: 'claim';
}

/** The review of one phase, in the order in which it happened. */
export interface ReviewLoop {
  phase: number;
  events: (Round | PassClaim)[];
}

export interface GateFeature {
  id: string;
  /** The documents of each phase, without review logs. */
  documents: Map<number, string[]>;
  /** Every file that belongs to it. */
  paths: string[];
  /** Those that are not named as the convention asks. */
  misnamed: string[];
  /** The modules that its documents are already split into. */
  splitInto: string[];
  reportPath: string;
  stories: Story[];
  criteria: GateCriterion[];
  components: Component[];
  plannedTests: PlannedTest[];
  reviews: ReviewLoop[];
  subPhases: SubPhase[];
  manualChecks: ManualCheck[];
  auditFindings: AuditFinding[];
  /** By the phase whose document has them. */
  problems: Map<number, DocumentProblem[]>;
  /** Marks and references that were ignored. */
  ignored: DocumentProblem[];
}
