import { uniq } from 'es-toolkit';
import { count, enumerate, shorten } from '../../../core/wording.js';
import type { Place } from '../../../report/change-facts.js';
import {
  code,
  fileLink,
  heading,
  joinPhrases,
  link,
  list,
  numeric,
  paragraph,
  status,
  table,
  type Block,
  type Inline,
  type Phrase,
  type Tone,
} from '../../../report/document.js';
import type { SavedDocument } from '../../../report/report.js';
import type { AuditLeads } from '../evidence/audit-leads.js';
import type { Assessment } from '../gates/acceptance.js';
import type { Judgement, Rollback } from '../gates/decision.js';
import { blocks, describePhase, type Objection } from '../gates/objection.js';
import { auditChecklist } from './checklist.js';

const tones: Record<Assessment['status'] | Judgement['decision'], Tone> = {
  pass: 'good',
  accepted: 'good',
  warning: 'caution',
  blocker: 'bad',
  go: 'good',
  'no-go': 'bad',
  pending: 'muted',
};

export function decisionOf({ decision }: Judgement): Inline {
  return status(tones[decision], decision);
}

export function describeRollback({ phase }: Rollback): string {
  return `Return to ${describePhase(phase)}, then run phases ${phase} to 8 again.`;
}

export function describeApprovals(approvers: readonly string[] | undefined): Phrase {
  if (approvers === undefined) return 'Independent check (L4): unknown, as no pull request’s reviews were read.';
  if (approvers.length === 0) return 'Independent check (L4): nobody but the author has approved.';
  return ['Independent check (L4): approved by ', ...joinPhrases(approvers.map(code)), '.'];
}

/** The report of phase 8, which is kept in the feature's folder. */
export function acceptanceReport(
  judgement: Judgement,
  leads: AuditLeads | undefined,
  approvers: string[] | undefined,
): SavedDocument {
  const { feature, decision, assessments, objections, rollback } = judgement;
  const blockers = objections.filter(blocks);
  const warnings = objections.filter(({ weight }) => weight === 'warning');
  const accepted = assessments.filter((one) => one.status === 'accepted');
  const section = (title: string, items: Phrase[]): Block[] => [
    heading(title),
    items.length > 0 ? list(items) : paragraph('None.'),
  ];

  return {
    path: feature.reportPath,
    verdicts: [
      decision,
      ...assessments.map((one) => `${one.criterion.id} ${one.diagnosis} ${one.status}`),
      ...[...blockers, ...warnings].map(({ rule, weight }) => `${rule} ${weight}`),
    ],
    document: {
      title: `Acceptance Report: ${feature.id}`,
      verdict: [
        'Decision: ',
        decisionOf(judgement),
        `, with ${count(blockers.length, 'blocker')} and ${count(warnings.length, 'warning')}.`,
      ],
      nextStep: rollback && describeRollback(rollback),
      blocks: [
        paragraph(describeApprovals(approvers)),
        heading('Coverage Summary'),
        coverageSummary(assessments),
        heading('Traceability Matrix'),
        ...traceabilityMatrix(judgement),
        ...section('Blockers', blockers.map(describeObjection)),
        ...section('Warnings', warnings.map(describeObjection)),
        ...section(
          'Accepted Risks',
          accepted.map((one) => `${one.criterion.id}: ${acceptanceOf(one)}`),
        ),
        heading('Gates'),
        ...gateTables(judgement),
        ...(leads ? [auditChecklist(leads)] : []),
      ],
    },
  };
}

function describeObjection({ path, line, message }: Objection): Phrase {
  return [message, ' ', fileLink(path, line)];
}

function linked({ path, line }: Place, label: Inline): Inline {
  return link({ kind: 'file', path, line }, label);
}

function acceptanceOf({ acceptedAs, criterion: { marks } }: Assessment): string {
  if (acceptedAs === 'risk') return `accepted with no evidence: ${marks['accept-risk'] ?? ''}`;
  if (acceptedAs === 'non-automatable')
    return `checked by hand, as it cannot be automated: ${marks['non-automatable'] ?? ''}`;
  return 'checked by hand, within the quota of one secondary criterion in five ✱';
}

function coverageSummary(assessments: readonly Assessment[]): Block {
  const statuses = ['pass', 'accepted', 'warning', 'blocker'];
  const rows = ['core', 'secondary'].map((priority) => {
    const own = assessments.filter(({ criterion }) => criterion.priority === priority);
    return [
      priority,
      ...[own, ...statuses.map((wanted) => own.filter((one) => one.status === wanted))].map(({ length }) =>
        String(length),
      ),
    ];
  });
  return table(['Priority', ...['Criteria', 'Covered', 'Accepted', 'Warnings', 'Blockers'].map(numeric)], rows);
}

export function traceabilityMatrix({ feature, assessments, decision }: Judgement): Block[] {
  const rows = assessments.map((one) => {
    const { criterion, components, traces, tests, evidence, diagnosis, acceptedAs } = one;
    const tone = decision === 'pending' && diagnosis !== 'covered' ? 'muted' : tones[one.status];
    return [
      linked(criterion, criterion.id),
      criterion.stories.join(', '),
      criterion.priority,
      shorten(criterion.text, 80),
      uniq(components.map(({ name }) => name)).join(', '),
      joinPhrases([
        ...tests.map((test) => linked(test, code(shorten(test.name, 60)))),
        ...uniq(traces.flatMap(({ missing }) => missing)),
      ]),
      evidence,
      status(tone, diagnosis + (acceptedAs === 'quota' ? ' ✱' : acceptedAs ? ', accepted' : '')),
    ];
  });
  const isUndecided = feature.components.some(({ files }) => files === undefined);
  return [
    table(['AC', 'Story', 'Priority', 'Criterion', 'Components', 'Tests', 'Evidence', 'Diagnosis'], rows),
    ...(isUndecided
      ? [paragraph('Whether the components are implemented is undecided: the design has no `Files` column.')]
      : []),
  ];
}

export function gateTables({ feature, reviews, evidence, split }: Judgement): Block[] {
  const outcome = (passed: boolean, text: string): Inline => status(passed ? 'good' : 'bad', text);
  const rows = [
    ...reviews.map((review) => [
      linked(review, `Review of ${describePhase(review.phase)}`),
      outcome(review.passed, review.passed ? 'passed' : 'not passed'),
      review.reason ?? `${count(review.rounds, 'round')}, the last ${review.streak} clean`,
    ]),
    ...feature.subPhases.map((one) => [
      linked(one, `Phase 6, sub-phase ${one.name}`),
      outcome(one.verdict === 'passed' || one.verdict === 'not-applicable', one.verdict.replace('-', ' ')),
      one.rootCause ?? '',
    ]),
    ...evidence.checks.map(({ name, conclusion }) => [
      ['Check run ', code(name)],
      outcome(conclusion === 'success', conclusion ?? 'running'),
      '',
    ]),
  ];
  const recorded = feature.auditFindings.map((one) => [linked(one, one.id), one.severity, one.status, one.description]);
  const grouping = split?.modules.map(({ name, stories }) =>
    stories.length > 0 ? `${name} (${stories.join(', ')})` : name,
  );
  return [
    table(['Gate', 'Result', 'Detail'], rows),
    table(['Audit finding', 'Severity', 'Status', 'Description'], recorded),
    ...(grouping ? [paragraph(`${split?.done ? 'Split into' : 'Suggested split:'} ${enumerate(grouping)}.`)] : []),
  ];
}
