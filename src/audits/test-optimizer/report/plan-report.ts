import { join } from 'node:path';
import { groupBy } from '../../../core/collections.js';
import { count, enumerateAsCode } from '../../../core/wording.js';
import {
  code,
  details,
  fileLink,
  heading,
  joinPhrases,
  list,
  numeric,
  paragraph,
  status,
  strong,
  table,
  type Block,
  type Document,
  type Phrase,
} from '../../../report/document.js';
import type { Finding } from '../../../report/findings.js';
import type { Report } from '../../../report/report.js';
import type { Measurements } from '../files/contents.js';
import type { NamedFolder } from '../../../sources/files/named-folder.js';
import { dimensions, fileNames, type FollowUp, type PlanRecord } from '../files/formats.js';
import { inSeconds, noiseThreshold } from '../noise.js';
import type { OptimizationPlan } from '../plan/make-plan.js';
import { bestFirst, weights, type ScoredStep } from '../plan/rubric.js';

export interface Planned {
  measurements: Measurements;
  plan: OptimizationPlan;
  record: PlanRecord;
  folder: NamedFolder;
  /** plan.json holds this plan already, from the same measurements. */
  unchanged: boolean;
  /** And the options and the project's conventions are the same too. */
  reused: boolean;
}

export function planReport(planned: Planned): Report {
  const { plan, record, folder, reused } = planned;
  const { hash, steps, dropped } = plan;
  const document: Document = {
    title: 'Test speed plan',
    ...summarise(planned),
    blocks: [...rankedPlan(planned), ...droppedCandidates(planned), ...orderingRationale(planned)],
  };
  const items = steps.map(({ item: { id, heuristic, saving, derivation } }) => ({
    id,
    heuristic,
    secondsSaved: saving ?? null,
    derivation,
  }));
  return {
    audit: 'test-optimizer',
    document,
    findings: steps.flatMap(findingOf),
    notes: [],
    result: {
      plan: steps.map(({ entry }) => entry),
      dropped: dropped.map(({ id, reason, followUp }) => ({ id, reason, followUp })),
      hash,
      approved: record.approved,
      reused,
      items,
    },
    saved: [
      // People approve the hash that they read here, so the file may never show an old one.
      {
        path: 'docs/test-readiness/test-speed-plan.md',
        document,
        verdicts: [hash, String(record.approved), ...dropped.map(({ id }) => id)],
      },
    ],
    outputs: { 'plan-file': join(folder.path, fileNames.plan), 'plan-hash': hash, approved: String(record.approved) },
  };
}

function summarise({ measurements, plan, record }: Planned): Pick<Document, 'verdict' | 'nextStep'> {
  const { baseline, benchmarks } = measurements;
  if (plan.steps.length === 0) {
    const noise = `the noise of ${inSeconds(noiseThreshold(baseline.noise))} in a suite of ${inSeconds(baseline.noise.median)}`;
    const anyCleared = benchmarks.some(({ clears_noise }) => clears_noise !== false);
    const cause = anyCleared ? 'No candidate passed the gates and the options.' : `Nothing clears ${noise}.`;
    return {
      verdict: [
        status('muted', 'Nothing to commit.'),
        ' ',
        benchmarks.length === 0 ? 'No candidate was tried.' : cause,
      ],
    };
  }
  const [largest] = plan.steps.map(({ item }) => item).sort((a, b) => (b.saving ?? 0) - (a.saving ?? 0));
  const saving = largest?.saving
    ? ` The largest saving is ${inSeconds(largest.saving)} of ${inSeconds(largest.suiteSeconds)}.`
    : '';
  return {
    verdict: [
      record.approved ? status('good', 'Approved.') : status('muted', 'Not approved.'),
      ` ${count(plan.steps.length, 'commit')} planned.${saving}`,
    ],
    nextStep: record.approved
      ? ['Make the commits of plan ', code(plan.hash), ' in order, and verify each.']
      : ['Review the plan, then run ', code(`hindsight optimize approve ${plan.hash}`), '.'],
  };
}

function rankedPlan({ plan: { steps }, record, folder }: Planned): Block[] {
  const [first] = steps;
  if (!first) return [heading('Ranked plan'), paragraph('The plan is empty.')];
  return [
    heading('Ranked plan'),
    table(
      [numeric('Order'), 'Id', 'Commit', numeric('Saves'), numeric('Score'), 'Files'],
      steps.map(({ item, entry }) => [
        String(entry.order),
        [code(item.id), item.id.startsWith(item.heuristic) ? '' : ` (${item.heuristic})`],
        code(entry.commit.subject),
        savingText(item.saving),
        item.score.total.toFixed(3),
        filesOf(item),
      ]),
    ),
    ...(steps.length > 1 ? [paragraph('Each saving was measured alone. Savings overlap, so they do not add up.')] : []),
    list(
      steps.flatMap(({ item: { prerequisite }, entry }) =>
        prerequisite ? [[strong(`Before commit ${entry.order}:`), ` ${prerequisite}`]] : [],
      ),
    ),
    paragraph(['Verify each commit with ', code(first.entry.verify), '.']),
    details('Scores and draft commits', [
      paragraph(`Subjects follow ${record.style.source}.`),
      ...steps.flatMap((step) => stepDetails(step, folder)),
    ]),
  ];
}

function stepDetails({ item, entry }: OptimizationPlan['steps'][number], folder: NamedFolder): Block[] {
  return [
    paragraph(strong(`${entry.order}. ${item.id}`)),
    table(
      ['Dimension', numeric('Weight'), numeric('Score'), 'From'],
      dimensions.map((name) => [name, weights[name].toFixed(2), item.score[name].toFixed(2), item.derivation[name]]),
    ),
    list([
      ...(item.needs.length > 0 ? [['Depends on ', ...joinPhrases(item.needs.map(code))]] : []),
      ...(item.trial?.patch ? [['The measured change: ', code(folder.labelOf(item.trial.patch))]] : []),
    ]),
    { kind: 'listing', language: 'text', text: `${entry.commit.subject}\n\n${entry.commit.body}` },
  ];
}

function savingText(saving: number | undefined): string {
  return saving === undefined ? 'none' : inSeconds(saving);
}

function filesOf({ files, trial }: ScoredStep): Phrase {
  if (files.length === 0) return [trial?.flags ? code(trial.flags) : 'not known'];
  return joinPhrases(files.map((path) => fileLink(path, files.length === 1 ? trial?.line : undefined)));
}

function droppedCandidates({ plan: { dropped }, measurements }: Planned): Block[] {
  const rejected = measurements.benchmarks.filter(({ verdict }) => verdict === 'rejected');
  const followUps: FollowUp[] = [
    ...dropped.flatMap(({ id, followUp }) => (followUp === null ? [] : { id, text: followUp })),
    ...rejected.flatMap(({ id, prerequisite }) => (prerequisite ? { id, text: prerequisite } : [])),
    ...(measurements.trials?.followUps ?? []),
  ];
  return [
    heading('Dropped at the gate'),
    dropped.length === 0
      ? paragraph('No validated candidate was dropped.')
      : table(
          ['Candidate', numeric('Saves'), 'Why'],
          dropped.map(({ id, saving, reason }) => [code(id), savingText(saving), reason]),
        ),
    list(followUps.map(followUpItem)),
    details(`${count(rejected.length, 'candidate')} rejected when measured`, [
      table(
        ['Candidate', 'Why'],
        rejected.map(({ id, reason }) => [code(id), reason ?? 'No reason is recorded.']),
      ),
    ]),
  ];
}

function orderingRationale({ plan: { steps, constraints }, record: { choices } }: Planned): Block[] {
  const ranks = new Map(bestFirst(steps.map(({ item }) => item)).map(({ id }, rank) => [id, rank]));
  const overruling = constraints.filter(({ first, then }) => (ranks.get(first) ?? 0) > (ranks.get(then) ?? 0));
  const reasons = [...groupBy(overruling, ({ first, rule }) => `${first} ${rule}`).values()].flatMap((group) => {
    const later = enumerateAsCode(
      group.map(({ then }) => then),
      5,
    );
    return group.slice(0, 1).map(({ first, rule }) => `\`${first}\` goes before ${later}, because ${rule}.`);
  });
  const requested =
    choices.order.length > 0
      ? [['On request, the plan begins with ', ...joinPhrases(choices.order.map(code)), '.']]
      : [];
  const exceptions = [...requested, ...reasons];
  const rule = `The highest score goes first, and ties go by id${exceptions.length > 0 ? ', except:' : '.'}`;
  return [
    heading('Ordering rationale'),
    paragraph(steps.length === 0 ? 'There is nothing to order.' : rule),
    list(exceptions),
  ];
}

function findingOf({ item: { saving, files, trial }, entry }: OptimizationPlan['steps'][number]): Finding[] {
  if (saving === undefined) return [];
  const message = `Commit ${entry.order} of the test speed plan saves ${inSeconds(saving)}: \`${entry.commit.subject}\``;
  return [{ rule: 'planned-speed-up', level: 'notice', message, path: files[0], line: trial?.line }];
}

export function followUpItem({ id, text, path, line }: FollowUp): Phrase {
  return [
    strong('Follow-up'),
    ', not a commit (',
    code(id),
    `): ${text}`,
    ...(path ? [' ', fileLink(path, line)] : []),
  ];
}
