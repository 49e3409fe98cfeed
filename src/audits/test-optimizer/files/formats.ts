import { z } from 'zod';
import { efforts, risks } from '../heuristics.js';

/*
 * The files of the pytest-optimizer workflow, which this audit reads and writes.
 *
 * The workflow's own files are often written by a language model, so unknown keys pass and null counts as absent.
 * Its schema forbids extra keys, so whatever else Hindsight knows goes into the two hindsight-*.json files.
 */

export const fileNames = {
  baseline: 'baseline.json',
  hypotheses: 'hypotheses.json',
  benchmarks: 'benchmarks.json',
  plan: 'plan.json',
  state: 'state.json',
  trials: 'hindsight-trials.json',
  record: 'hindsight-plan.json',
} as const;

export const dimensions = ['safety', 'impact', 'effort', 'confidence', 'reversibility'] as const;
export type Dimension = (typeof dimensions)[number];

const id = z.string().trim().min(1);
const fraction = z.number().min(0, 'Use a number from 0 to 1').max(1, 'Use a number from 0 to 1');
const seconds = z.number().min(0);

function choiceOf<const Words extends readonly string[]>(words: Words): z.ZodType<Words[number]> {
  return z.preprocess((value) => (typeof value === 'string' ? value.trim().toLowerCase() : value), z.enum(words));
}

const texts = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(id));

export const baselineSchema = z.object({
  test_command: id.optional().catch(undefined),
  noise: z.object({ median: seconds, mad: seconds, floor: seconds.optional(), k: z.number().min(0).optional() }),
  timings: z.array(z.object({ nodeid: z.string() })).catch([]),
});
export type Baseline = z.output<typeof baselineSchema>;

export const hypothesisSchema = z.object({
  id,
  heuristic: z.string().optional(),
  status: z.string().optional(),
  evidence: z.string().catch(''),
  est_risk: choiceOf(risks).optional(),
  est_effort: choiceOf(efforts).optional(),
});
export type Hypothesis = z.output<typeof hypothesisSchema>;

export const benchmarkSchema = z.object({
  id,
  median_delta: z.number().optional(),
  clears_noise: z.boolean().optional(),
  verdict: choiceOf(['validated', 'rejected']),
  runs: z.int().min(0).optional(),
  gates: z.object({ order_indep: z.boolean(), collection_det: z.boolean(), green: z.boolean() }).partial().optional(),
  confidence: fraction.optional(),
  observed_risk: choiceOf(risks).optional(),
  reason: z.string().optional(),
  score: z.partialRecord(z.enum([...dimensions, 'total']), fraction).optional(),
  files: texts.optional(),
  depends_on: texts.optional(),
  prerequisite: z.string().optional(),
});
export type Benchmark = z.output<typeof benchmarkSchema>;

export const stateSchema = z.looseObject({ phase: z.string().optional() });

const version = z.literal(1);
const place = { path: z.string().optional(), line: z.int().optional() };

const followUpSchema = z.object({
  id,
  text: z.string(),
  ...place,
});
/** Work that might save time, or that a rejected change needs. It is never a measured saving. */
export type FollowUp = z.output<typeof followUpSchema>;

const trialSchema = z.object({
  id,
  /** The rest of a commit's subject. */
  action: z.string(),
  files: z.array(z.string()),
  line: z.int().optional(),
  /** Its name in the folder. */
  patch: z.string().optional(),
  flags: z.string().optional(),
  prerequisite: z.string().optional(),
  /** Wall seconds of the interleaved runs, and the saving that they had to exceed. */
  timing: z.object({ without: z.array(seconds), with: z.array(seconds), threshold: seconds }).optional(),
});
export type TrialRecord = z.output<typeof trialSchema>;

export const trialsSchema = z.object({
  version,
  command: z.string(),
  fixtures: z.array(z.object({ name: z.string(), scope: z.string(), setups: z.int(), seconds, ...place })),
  trials: z.array(trialSchema),
  followUps: z.array(followUpSchema),
});
export type Trials = z.output<typeof trialsSchema>;

const choicesSchema = z.object({
  minScore: fraction,
  maxCommits: z.int().optional(),
  drop: z.array(z.string()),
  order: z.array(z.string()),
});
/** What a person asked of the plan. */
export type Choices = z.output<typeof choicesSchema>;

const commitStyleSchema = z.object({
  form: z.enum(['colon', 'no-colon', 'plain']),
  type: z.string(),
  /** `scope(type)` in place of `type(scope)`. */
  scopeFirst: z.boolean().optional(),
  capitalised: z.boolean(),
  source: z.string(),
});
export type CommitStyle = z.output<typeof commitStyleSchema>;

export const recordSchema = z.object({
  version,
  /** Fingerprints of the measurements, and of those with all other inputs of the plan. */
  measurements: z.string(),
  inputs: z.string(),
  choices: choicesSchema,
  style: commitStyleSchema,
  hash: z.string(),
  approved: z.boolean(),
});
export type PlanRecord = z.output<typeof recordSchema>;

export interface PlanEntry {
  order: number;
  id: string;
  score: Record<Dimension | 'total', number>;
  files: string[];
  commit: { subject: string; body: string };
  verify: string;
  depends_on: string[];
}
