import { count, enumerate } from '../../../core/wording.js';
import type { Place } from '../../../report/change-facts.js';
import type { GateFeature } from '../documents/feature.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { acceptanceObjections, assessCriteria, type Assessment } from './acceptance.js';
import { blocks, describePhase, objection, phaseOfLayer, type Objection } from './objection.js';
import { preReleaseObjections } from './pre-release.js';
import { judgeReview, type Review } from './reviews.js';
import { suggestSplit, type Split } from './split.js';

export interface Rollback {
  /** The earliest phase to return to. */
  phase: number;
  rerun: number[];
  reason: string;
}

export interface Judgement {
  feature: GateFeature;
  evidence: FeatureEvidence;
  /** The furthest phase that has left a trace. */
  reached: number;
  decision: 'go' | 'no-go' | 'pending';
  reviews: Review[];
  assessments: Assessment[];
  split: Split | undefined;
  objections: Objection[];
  rollback: Rollback | undefined;
}

const allPhases = [1, 2, 3, 4, 5, 6, 7, 8];
const documentNames: Record<number, string> = {
  1: 'requirements',
  2: 'technical-design',
  3: 'test-plan',
  6: 'pre-release',
  7: 'audit',
};

/** `named` makes a decision due, whatever phase the feature has reached. */
export function judgeFeature(feature: GateFeature, evidence: FeatureEvidence, named: boolean): Judgement {
  const due = named || feature.documents.has(6);
  const reached = phaseReached(feature, evidence);
  const firstDocument = { path: feature.documents.get(1)?.[0] ?? feature.paths[0] ?? '', line: 1 };
  const reviews = feature.reviews.map(judgeReview);
  const assessments = assessCriteria(feature, evidence);
  const split = suggestSplit(feature);

  // Until a decision is due, a document that is missing or unreadable is reported once, and not again for each criterion.
  const isUnusable = (phase: number): boolean =>
    !feature.documents.has(phase) || (phase === 2 ? feature.components : feature.plannedTests).length === 0;
  const isDuplicate = ({ rule }: Objection): boolean =>
    (rule === 'no-design' && isUnusable(2)) || (rule === 'no-test-plan' && isUnusable(3));

  const objections = [
    ...documentObjections(feature, firstDocument),
    ...reviews.flatMap((judged) => judged.objections),
    ...missingReviews(feature, due ? 6 : reached, firstDocument),
    ...acceptanceObjections(feature, assessments, evidence),
    ...(due ? preReleaseObjections(feature, assessments, evidence, firstDocument) : []),
    ...auditObjections(feature),
    ...(split && !split.done && reached <= 3 ? [splitAdvice(split, firstDocument)] : []),
  ]
    .filter((raised) => due || (raised.fromPhase <= reached && !isDuplicate(raised)))
    .map((raised) => byRecordedCause(raised, feature));

  const [earliest] = objections.filter(blocks).sort((a, b) => a.returnTo - b.returnTo);
  const decision = !due ? 'pending' : earliest ? 'no-go' : 'go';
  const rollback =
    due && earliest
      ? { phase: earliest.returnTo, rerun: allPhases.slice(earliest.returnTo - 1), reason: earliest.message }
      : undefined;
  return {
    feature,
    evidence,
    reached: decision === 'go' ? 8 : reached,
    decision,
    reviews: reviews.map(({ review }) => review),
    assessments,
    split,
    objections,
    rollback,
  };
}

/** A failing test is taken for a code bug, unless phase 6 has recorded the layer of its cause. */
function byRecordedCause(raised: Objection, { subPhases }: GateFeature): Objection {
  const recorded = subPhases.flatMap(({ verdict, layer }) =>
    verdict === 'failed' && layer ? phaseOfLayer[layer] : [],
  );
  const isFailure = raised.rule === 'failing' || raised.rule === 'failed-tests';
  return isFailure && recorded.length > 0 ? { ...raised, returnTo: Math.min(...recorded) } : raised;
}

function phaseReached({ documents, reviews }: GateFeature, { traces }: FeatureEvidence): number {
  const hasTestCode =
    traces.some(({ tests }) => tests.length > 0) || traces.filter(({ mayBeRenamed }) => mayBeRenamed).length > 2;
  return Math.max(hasTestCode ? 4 : 1, ...documents.keys(), ...reviews.map(({ phase }) => phase));
}

function documentObjections(
  { documents, problems, ignored, misnamed }: GateFeature,
  firstDocument: Place,
): Objection[] {
  const skipped = Object.entries(documentNames)
    .filter(([phase]) => !documents.has(Number(phase)))
    .map(([key, name]) => {
      const phase = Number(key);
      const message = `There is no document of ${describePhase(phase)}, such as \`p${phase}-${name}.md\`.`;
      return objection(
        phase < 6 ? 'skipped-phase' : 'missing-phase',
        'blocker',
        firstDocument,
        message,
        phase,
        phase + 1,
      );
    });
  const unreadable = [...problems].flatMap(([phase, found]) =>
    found.map((problem) => objection('unreadable-table', 'blocker', problem, problem.message, phase)),
  );
  const naming = misnamed.slice(0, 1).map((path) => {
    const which = misnamed.length === 1 ? 'This file is' : `This file and ${count(misnamed.length - 1, 'other')} are`;
    const message = `${which} not named \`{yymmdd-summary}/p{N}-{desc}.md\` or \`review-log-p{N}-r{round}.md\`.`;
    return objection('off-convention-name', 'notice', { path, line: 1 }, message, 1);
  });
  const passedOver = ignored.map((problem) => objection('not-understood', 'warning', problem, problem.message, 1));
  return [...skipped, ...unreadable, ...passedOver, ...naming];
}

function missingReviews({ reviews }: GateFeature, reached: number, firstDocument: Place): Objection[] {
  const unlogged = allPhases.filter(
    (phase) => phase < Math.min(reached, 6) && !reviews.some((loop) => loop.phase === phase),
  );
  const [first] = unlogged;
  if (first === undefined) return [];
  const message = `There is no review log for ${unlogged.length > 1 ? 'phases' : 'phase'} ${enumerate(unlogged.map(String))}.`;
  return [objection('no-review-log', 'blocker', firstDocument, message, first)];
}

function auditObjections({ auditFindings }: GateFeature): Objection[] {
  return auditFindings
    .filter(({ open, severity }) => open && (severity === 'C' || severity === 'H'))
    .map((finding) => {
      const { id, severity, status, description, layer } = finding;
      const message = `Audit finding ${id} (${severity}) is ${/^(open)?$/i.test(status) ? 'open' : `\`${status}\`, which is not closed`}: ${description.replace(/\.$/, '')}.`;
      return objection('open-audit-finding', 'blocker', finding, message, phaseOfLayer[layer ?? 'code'], 7);
    });
}

function splitAdvice({ modules }: Split, firstDocument: Place): Objection {
  const grouping = modules.map(({ name, stories }) => `${name} (${stories.join(', ')})`).join('; ');
  return objection(
    'split-advised',
    'notice',
    firstDocument,
    `Split the documents into ${modules.length} modules: ${grouping}.`,
    1,
  );
}
