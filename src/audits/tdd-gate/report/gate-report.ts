import { count, enumerate } from '../../../core/wording.js';
import {
  code,
  details,
  failureOutput,
  failureText,
  link,
  numeric,
  paragraph,
  status,
  table,
  type Block,
  type Document,
  type Phrase,
  type Tone,
} from '../../../report/document.js';
import { findingList, toneOfFindings, type Finding } from '../../../report/findings.js';
import { isProvedRed, leavesUnproved, type RedProof, type TestProof } from '../change/red-verdicts.js';
import type { ChangeReview } from '../change/review-change.js';
import type { AuditLeads } from '../evidence/audit-leads.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import type { Judgement } from '../gates/decision.js';
import { blocks, phaseNames } from '../gates/objection.js';
import {
  decisionOf,
  describeApprovals,
  describeRollback,
  gateTables,
  traceabilityMatrix,
} from './acceptance-report.js';
import { auditChecklist } from './checklist.js';
import { describeMutants, mutantBlocks } from './mutant-report.js';

export interface GateFacts {
  change: ChangeReview | undefined;
  judgements: Judgement[];
  leads: Map<FeatureEvidence, AuditLeads>;
  /** Other than the author. Undefined outside a pull request, or where they could not be read. */
  approvers: string[] | undefined;
}

/** With more features than this, each one's matrix is left to its own report. */
const mostDetailed = 5;

export function featureFindings(judgements: readonly Judgement[]): Finding[] {
  return judgements.flatMap(({ objections, decision, feature }) =>
    objections.map(({ rule, weight, message, path, line }): Finding => {
      const fails = weight === 'violation' || (weight === 'blocker' && decision !== 'pending');
      const level = fails ? 'error' : weight === 'notice' ? 'notice' : 'warning';
      return { rule, level, message: judgements.length > 1 ? `${feature.id}: ${message}` : message, path, line };
    }),
  );
}

export function gateDocument(facts: GateFacts, findings: readonly Finding[]): Document {
  const { change, judgements } = facts;
  const serious = findings.filter(({ level }) => level !== 'notice');
  const notices = findings.filter(({ level }) => level === 'notice');
  const sentences = [...describeFeatures(judgements), ...(change ? describeChange(change) : [])];
  const [summary = 'There is no change to prove red, and no feature to decide.', ...others] = sentences;
  return {
    title: 'TDD gate',
    verdict: [status(toneOf(facts, serious), summary), ...others.map((sentence) => ` ${sentence}`)],
    nextStep: nextStepOf(judgements),
    blocks: [
      featureTable(judgements),
      ...(change?.proof ? proofBlocks(change.proof) : []),
      ...(change?.mutation ? mutantBlocks(change.mutation) : []),
      details(count(notices.length, 'notice'), [findingList(notices)]),
      ...(judgements.length > mostDetailed
        ? [paragraph('Name a feature with `--feature` to see its traceability matrix.')]
        : judgements.map((judgement) => featureDetails(judgement, facts))),
    ],
  };
}

function toneOf({ change, judgements }: GateFacts, serious: readonly Finding[]): Tone {
  if (serious.length > 0) return toneOfFindings(serious);
  const isOpen = judgements.some(({ decision }) => decision === 'pending') || (judgements.length === 0 && !change);
  return isOpen || leavesUnproved(change?.proof) ? 'muted' : 'good';
}

function describeFeatures(judgements: readonly Judgement[]): string[] {
  const [only] = judgements;
  if (!only) return [];
  if (judgements.length > 1) {
    const tally = ['no-go', 'go', 'pending']
      .map((decision) => ({ decision, amount: judgements.filter((one) => one.decision === decision).length }))
      .flatMap(({ decision, amount }) => (amount > 0 ? `${amount} ${decision}` : []));
    return [`${count(judgements.length, 'feature')}: ${enumerate(tally)}.`];
  }
  const name = `\`${only.feature.id}\``;
  if (only.decision === 'pending') return ['Pending:', `${name} has reached phase ${only.reached}.`];
  const warnings = only.objections.filter(({ weight }) => weight === 'warning').length;
  return only.decision === 'go'
    ? ['Go:', `${name} has no blocker${warnings > 0 ? `, and ${count(warnings, 'warning')}` : ''}.`]
    : ['No-go:', `${name} has ${count(only.objections.filter(blocks).length, 'blocker')}.`];
}

function describeChange({ proof, mutation, commits, findings }: ChangeReview): string[] {
  const fresh = proof?.status === 'ran' ? proof.tests.filter((test) => test.new) : [];
  const red = fresh.filter(isProvedRed);
  const onImport = red.filter(({ outcome }) => outcome === 'red-on-import').length;
  const proved = `${red.length} of ${count(fresh.length, 'new test')} went from red to green${onImport > 0 ? `, ${onImport} of them red only on import` : ''}.`;
  const [errors, warnings] = ['error', 'warning'].map((level) => findings.filter((one) => one.level === level).length);
  const raised = [...(errors ? [count(errors, 'error')] : []), ...(warnings ? [count(warnings, 'warning')] : [])];
  return [
    ...(fresh.length > 0 ? [proved] : []),
    ...(mutation ? describeMutants(mutation) : []),
    `The change has ${enumerate(raised) || 'no fault of order or pattern'}${commits > 0 ? ` in ${count(commits, 'commit')}` : ''}.`,
  ];
}

function nextStepOf(judgements: readonly Judgement[]): Phrase | undefined {
  const stopped = judgements.flatMap(({ feature, rollback }) => (rollback ? { id: feature.id, rollback } : []));
  const [first] = stopped;
  if (first) return `${judgements.length > 1 ? `Start with \`${first.id}\`. ` : ''}${describeRollback(first.rollback)}`;
  return judgements.some(({ decision }) => decision === 'pending')
    ? 'A feature is ready for a decision once it has a `p6-*.md` document, or is named with `--feature`.'
    : undefined;
}

function featureTable(judgements: readonly Judgement[]): Block {
  const rows = judgements.map((judgement) => {
    const { feature, reached, reviews, assessments, rollback } = judgement;
    const covered = assessments.filter(({ diagnosis }) => diagnosis === 'covered');
    return [
      link({ kind: 'file', path: feature.documents.get(1)?.[0] ?? feature.paths[0] ?? '' }, code(feature.id)),
      decisionOf(judgement),
      `${reached} ${phaseNames[reached] ?? ''}`,
      reviews
        .filter(({ passed }) => passed)
        .map(({ phase }) => phase)
        .join(', ') || 'none',
      `${covered.length} of ${assessments.length}`,
      rollback ? `phase ${rollback.phase}` : '',
    ];
  });
  return table(['Feature', 'Decision', 'Phase', 'Reviews passed', numeric('Covered'), 'Return to'], rows);
}

function featureDetails(judgement: Judgement, { leads, approvers }: GateFacts): Block {
  const own = leads.get(judgement.evidence);
  return details(`${judgement.feature.id}: traceability and gates`, [
    ...traceabilityMatrix(judgement),
    ...gateTables(judgement),
    ...(approvers ? [paragraph(describeApprovals(approvers))] : []),
    ...(own && !judgement.feature.documents.has(7) ? [auditChecklist(own)] : []),
  ]);
}

const outcomes: Record<TestProof['outcome'], [Tone, string]> = {
  'still-failing': ['bad', 'did not pass'],
  'passes-without-change': ['caution', 'passes without the change'],
  unproved: ['muted', 'unproved'],
  'red-on-import': ['good', 'red on import only, then green'],
  'red-then-green': ['good', 'red, then green'],
};

function proofBlocks({ reason, tests, output }: RedProof): Block[] {
  const exemption = reason === undefined ? [] : [paragraph(`No test was proved red. ${reason}`)];
  if (tests.length === 0) return exemption;
  const order = Object.keys(outcomes);
  const hasRedTest = tests.some(isProvedRed);
  const rows = tests
    .toSorted((a, b) => order.indexOf(a.outcome) - order.indexOf(b.outcome))
    .map(({ name, path, line, outcome, reason: why = '', failure, new: isNew }) => {
      const [tone, text] = outcomes[outcome];
      const isHarmless = (!isNew || hasRedTest) && outcome === 'passes-without-change';
      return [
        link({ kind: 'file', path, line }, code(name)),
        isNew ? 'new' : 'changed',
        status(isHarmless ? 'muted' : tone, text),
        failure ? [why && `${why}: `, failureText(failure)] : why,
      ];
    });
  return [
    ...exemption,
    details(`${count(rows.length, 'test')}, ${reason === undefined ? 'without and ' : ''}with the change`, [
      table(['Test', 'Is', 'Result', 'Why'], rows),
    ]),
    details("The command's output", [failureOutput(output ?? '')]),
  ];
}
