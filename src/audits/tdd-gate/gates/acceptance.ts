/* Phase 8: from each criterion through its components, planned tests and real tests to a result. */
import { uniq } from 'es-toolkit';
import { append, compareNaturally } from '../../../core/collections.js';
import { enumerateAsCode } from '../../../core/wording.js';
import { tokenise } from '../../../project/words.js';
import { testSubjectOf } from '../../../project/roles.js';
import type { Component, GateCriterion, GateFeature, ManualCheck } from '../documents/feature.js';
import {
  evidenceLevels,
  type FeatureEvidence,
  type EvidenceLevel,
  type RealTest,
  type Trace,
} from '../evidence/evidence.js';
import { objection, type Objection } from './objection.js';

/** For each diagnosis short of covered: the phase that fixes it, and the phase from which it is a fault. */
const phasesOfDiagnosis = {
  'bad-requirement': { returnTo: 1, fromPhase: 1 },
  'no-design': { returnTo: 2, fromPhase: 2 },
  'no-test-plan': { returnTo: 3, fromPhase: 3 },
  'no-test-code': { returnTo: 4, fromPhase: 4 },
  'no-impl': { returnTo: 5, fromPhase: 5 },
  failing: { returnTo: 5, fromPhase: 5 },
  weak: { returnTo: 4, fromPhase: 6 },
  unknown: { returnTo: 6, fromPhase: 6 },
};

type CriterionDiagnosis = keyof typeof phasesOfDiagnosis | 'covered';

/** The share of all secondary criteria that may rest on manual evidence: one in five. */
const secondariesPerWeakOne = 5;

interface Chain {
  criterion: GateCriterion;
  components: Component[];
  traces: Trace[];
  tests: RealTest[];
  manualChecks: ManualCheck[];
}

export interface Assessment extends Chain {
  diagnosis: CriterionDiagnosis;
  evidence: EvidenceLevel;
  status: 'pass' | 'accepted' | 'warning' | 'blocker';
  /** Why it is short of covered. */
  reason: string;
  acceptedAs: 'quota' | 'non-automatable' | 'risk' | undefined;
  /** A test or a manual check of it fails, even if an earlier diagnosis applies. */
  fails: boolean;
}

export function assessCriteria(feature: GateFeature, evidence: FeatureEvidence): Assessment[] {
  const componentsOf = byCriterion(feature.components, ({ serves }) => serves);
  const tracesOf = byCriterion(evidence.traces, ({ planned }) => planned.criteria);
  const checksOf = byCriterion(feature.manualChecks, ({ criterion }) => [criterion]);
  const designTests = new Map(feature.components.map((one) => [one, testsOfComponent(one, evidence.traces)]));
  const secondaries = feature.criteria.filter(({ priority }) => priority === 'secondary');
  let quota = Math.floor(secondaries.length / secondariesPerWeakOne);

  return feature.criteria.toSorted(byNumber).map((criterion) => {
    const traces = tracesOf.get(criterion) ?? [];
    const chain: Chain = {
      criterion,
      components: componentsOf.get(criterion) ?? [],
      traces,
      tests: uniq(traces.flatMap(({ tests }) => tests)),
      manualChecks: checksOf.get(criterion) ?? [],
    };
    const level = evidenceOf(chain, designTests);
    const [diagnosis, reason] = diagnose(chain, level, evidence);
    const fails = failureOf(chain) !== undefined;

    const { marks, priority } = criterion;
    let acceptedAs: Assessment['acceptedAs'];
    if (diagnosis === 'unknown' && marks['accept-risk']) acceptedAs = 'risk';
    if (diagnosis === 'weak' && priority === 'core' && marks['non-automatable']) acceptedAs = 'non-automatable';
    if (diagnosis === 'weak' && priority === 'secondary' && quota-- > 0) acceptedAs = 'quota';
    const unaccepted = priority === 'core' || fails ? 'blocker' : 'warning';
    const status = diagnosis === 'covered' ? 'pass' : acceptedAs ? 'accepted' : unaccepted;
    return { ...chain, diagnosis, evidence: level, status, reason, acceptedAs, fails };
  });
}

export function acceptanceObjections(
  feature: GateFeature,
  assessments: readonly Assessment[],
  { traces }: FeatureEvidence,
): Objection[] {
  const ofCriteria = assessments.flatMap(({ criterion, diagnosis, status, reason, fails }) => {
    if (diagnosis === 'covered' || status === 'pass' || status === 'accepted') return [];
    const { returnTo, fromPhase } = phasesOfDiagnosis[diagnosis];
    const also = fails && diagnosis !== 'failing' ? ' A test of it also fails.' : '';
    const isUnread = returnTo <= 3 && diagnosis !== 'bad-requirement' && feature.problems.get(returnTo)?.length !== 0;
    const why = isUnread ? `cannot be traced while a table of phase ${returnTo} is unreadable` : reason;
    const message = `${criterion.id} (${criterion.priority}) ${why}.${also}${adviceOn(diagnosis, criterion)}`;
    return objection(diagnosis, status, criterion, message, returnTo, fromPhase);
  });

  return [...ofCriteria, ...designObjections(feature, traces)];
}

function adviceOn(diagnosis: CriterionDiagnosis, { priority }: GateCriterion): string {
  if (diagnosis !== 'weak') return '';
  return priority === 'core'
    ? ' Automate it, or give the reason in a `gate:non-automatable` comment.'
    : ' It is past the quota of one secondary criterion in five.';
}

function designObjections({ components }: GateFeature, traces: readonly Trace[]): Objection[] {
  const rows = traces.filter(({ planned }) => planned.designElement !== undefined);
  const isTested = (one: Component): boolean => rows.some((trace) => isAbout(trace, one) || isFiledUnder(trace, one));
  const untested = rows.length > 0 ? components.filter((one) => !isTested(one)) : [];
  const unwritten = rows.filter(({ planned, missing }) => missing.length > 0 && planned.criteria.length === 0);
  const lacking = firstOf(uniq(unwritten.flatMap(({ missing }) => missing)));
  return [
    ...untested
      .slice(0, 1)
      .map((first) =>
        objection('untested-component', 'warning', first, `No row of the design matrix names ${namesOf(untested)}.`, 3),
      ),
    ...unwritten
      .slice(0, 1)
      .map(({ planned }) =>
        objection('unwritten-design-test', 'warning', planned, `The design matrix lacks test code: ${lacking}.`, 4),
      ),
  ];
}

function byCriterion<Item>(
  items: readonly Item[],
  criteriaOf: (item: Item) => GateCriterion[],
): Map<GateCriterion, Item[]> {
  const groups = new Map<GateCriterion, Item[]>();
  for (const item of items) for (const criterion of criteriaOf(item)) append(groups, criterion, item);
  return groups;
}

function byNumber(a: GateCriterion, b: GateCriterion): number {
  const numberOf = ({ id }: GateCriterion): number => Number(/\d+/.exec(id.slice(id.lastIndexOf('/') + 1))?.[0]);
  return numberOf(a) - numberOf(b) || compareNaturally(a.id, b.id);
}

/** `Cart.total() — rounding` is about `Cart`, and about `Cart (cart.ts)`. */
function isAbout({ planned }: Trace, component: Component): boolean {
  const words = (text: string): string => ` ${tokenise(text.toLowerCase()).join(' ')} `;
  const names = component.name
    .split(/[,()]/)
    .map(words)
    .filter((name) => name.trim() !== '');
  const element = planned.designElement;
  return element !== undefined && names.some((name) => words(element).includes(name));
}

/** Rows may name a component's functions, and only their test file the component: `cart.test.ts` for `cart.ts`. */
function isFiledUnder({ planned }: Trace, { name }: Component): boolean {
  const topic = testSubjectOf(name);
  return topic !== '' && planned.files.some((file) => testSubjectOf(file).startsWith(topic));
}

function testsOfComponent(component: Component, traces: readonly Trace[]): Set<RealTest> {
  const designRows = traces.filter(({ planned }) => planned.designElement !== undefined);
  return new Set(designRows.filter((trace) => isAbout(trace, component)).flatMap(({ tests }) => tests));
}

/** The best level within each component, and the worst of those. The design matrix says which tests are whose. */
function evidenceOf(
  { components, tests, manualChecks }: Chain,
  designTests: Map<Component, Set<RealTest>>,
): EvidenceLevel {
  const byHand = manualChecks.some(({ verdict }) => verdict === 'passed');
  const best = (group: RealTest[]): EvidenceLevel =>
    evidenceLevels.find((level) =>
      level === 'L3' ? byHand : level !== 'none' && group.some((test) => test.evidence === level),
    ) ?? 'none';
  const levels = components
    .map((component) => tests.filter((test) => designTests.get(component)?.has(test)))
    .filter((group) => group.length > 0)
    .map(best);
  return evidenceLevels.findLast((level) => levels.includes(level)) ?? best(tests);
}

function failureOf({ tests, manualChecks }: Chain): string | undefined {
  const failed = tests.filter(({ outcome }) => outcome === 'failed');
  if (failed.length > 0) return `has a failing test: ${namesOf(failed)}`;
  return manualChecks.some(({ verdict }) => verdict === 'failed') ? 'failed its manual check' : undefined;
}

function diagnose(chain: Chain, level: EvidenceLevel, { sources }: FeatureEvidence): [CriterionDiagnosis, string] {
  const { criterion, components, traces, tests } = chain;
  const objected = criterion.marks['bad-requirement'];
  if (objected) return ['bad-requirement', `is marked as a bad requirement: ${objected}`];
  if (components.length === 0) return ['no-design', 'has no design: no component serves it'];
  if (traces.length === 0) return ['no-test-plan', 'has no row in the test plan'];
  const missing = uniq(traces.flatMap((trace) => trace.missing));
  if (missing.length > 0) return ['no-test-code', `lacks a test that its plan names: ${firstOf(missing)}`];
  const unbuilt = components.filter((component) => sources.get(component)?.length === 0);
  if (unbuilt.length > 0) return ['no-impl', `is not implemented: no source file of ${namesOf(unbuilt)} exists`];
  const failure = failureOf(chain);
  if (failure) return ['failing', failure];
  if (level === 'L3') return ['weak', 'has only manual evidence'];
  if (level !== 'none') return ['covered', ''];
  const unproved = tests.filter(({ outcome }) => outcome !== 'passed');
  if (unproved.length === 0) return ['unknown', 'has no evidence: no manual check of it has passed'];
  const skipped = unproved.every(({ outcome }) => outcome === 'skipped');
  return ['unknown', `has no evidence: ${skipped ? 'the run skipped' : 'there is no result for'} ${namesOf(unproved)}`];
}

/** One is enough to act on. The traceability matrix lists them all. */
function firstOf([first = '', ...others]: readonly string[]): string {
  return others.length > 0 ? `${first}, and ${others.length} more ${others.length > 1 ? 'are' : 'is'} missing` : first;
}

function namesOf(named: readonly { name: string }[]): string {
  return enumerateAsCode(uniq(named.map(({ name }) => name)), 3);
}
