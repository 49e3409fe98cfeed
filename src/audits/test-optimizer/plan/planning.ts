import { isAbsolute } from 'node:path';
import { UsageError } from '../../../core/errors.js';
import { fingerprint } from '../../../core/plain-data.js';
import { findingList, type Finding } from '../../../report/findings.js';
import type { Report } from '../../../report/report.js';
import type { Context } from '../../../project/context.js';
import type { Contents } from '../../../sources/files/named-folder.js';
import {
  fingerprintMeasurements,
  fingerprintFile,
  hasReachedPlan,
  readMeasurements,
  readRecord,
  stateAfter,
} from '../files/contents.js';
import { asJson } from '../files/folder.js';
import { fileNames, type Choices, type PlanRecord } from '../files/formats.js';
import type { OptimizerWorkspace } from '../files/workspace.js';
import { planReport, type Planned } from '../report/plan-report.js';
import { styleOfHistory, writtenConventions } from './conventions.js';
import { makePlan } from './make-plan.js';

const noChoices: Choices = { minScore: 0, drop: [], order: [] };

export async function writePlan(
  context: Context,
  workspace: OptimizerWorkspace,
  asked: Choices,
  force: boolean,
): Promise<Report> {
  const earlier = workspace.storedRecord ?? readRecord(workspace.folder, workspace.contents);
  // A push or a schedule has none of the options that a person gave, and must not undo them.
  const keepsChoices =
    context.unattended && earlier?.approved && earlier.measurements === fingerprintMeasurements(workspace.contents);
  const choices = keepsChoices ? mergeChoices(earlier.choices, asked) : asked;
  const planned = await planFrom(context, workspace, choices, force);
  await workspace.save(contentsWith(workspace, planned));

  const report = planReport(planned);
  if (context.change) {
    const changed = (await context.change.changedFiles()).map(({ path }) => path);
    const changesMeasurements = changed.some((path) => path.startsWith(workspace.folder.labelOf('')));
    if (!changesMeasurements) report.findings = report.findings.filter(({ path = '' }) => changed.includes(path));
  }
  if (!earlier?.approved || planned.record.approved) return report;
  // Someone who asks for another plan knows that it is not the approved one.
  if (fingerprintChoices(earlier.choices) !== fingerprintChoices(choices)) {
    return {
      ...report,
      notes: [`These options give another plan than ${earlier.hash}, whose approval does not carry over.`],
    };
  }
  const hasNewMeasurements = earlier.measurements !== planned.record.measurements;
  const benchmarks = workspace.folder.labelOf(fileNames.benchmarks);
  return withWarning(report, {
    rule: 'approval-void',
    message: `The approval of plan ${earlier.hash} is void, because ${hasNewMeasurements ? 'its measurements' : 'its commits'} changed.`,
    path: hasNewMeasurements && !isAbsolute(benchmarks) ? benchmarks : undefined,
  });
}

function mergeChoices(earlier: Choices, asked: Choices): Choices {
  return {
    minScore: asked.minScore > 0 ? asked.minScore : earlier.minScore,
    maxCommits: asked.maxCommits ?? earlier.maxCommits,
    drop: asked.drop.length > 0 ? asked.drop : earlier.drop,
    order: asked.order.length > 0 ? asked.order : earlier.order,
  };
}

function fingerprintChoices({ minScore, maxCommits, drop, order }: Choices): string {
  return fingerprint([minScore, maxCommits, drop, order]);
}

function withWarning(report: Report, warning: Omit<Finding, 'level'>): Report {
  const finding: Finding = { ...warning, level: 'warning' };
  const document = { ...report.document, blocks: [findingList([finding]), ...report.document.blocks] };
  return { ...report, document, findings: [finding, ...report.findings] };
}

/** The plan with the options that a person last gave. It writes nothing. */
export async function currentPlan(
  context: Context,
  workspace: OptimizerWorkspace,
  otherwise = noChoices,
): Promise<Planned> {
  const { folder, contents } = workspace;
  const record = readRecord(folder, contents);
  const isCurrent = record?.measurements === fingerprintMeasurements(contents);
  return planFrom(context, workspace, isCurrent ? record.choices : otherwise, false);
}

export async function restorePlan(context: Context, workspace: OptimizerWorkspace): Promise<Report> {
  const planned = await currentPlan(context, workspace);
  if (workspace.differsFromStored) {
    context.caveats.note(
      `${workspace.folder.label} holds other measurements than the stored ones, and keeps them. Name an empty folder as \`dir\`.`,
    );
  }
  workspace.fill(contentsWith(workspace, planned));
  return planReport(planned);
}

/** A form may ask to drop, reorder or cap as it approves. The hash must then be that of the resulting plan. */
export async function approvePlan(
  context: Context,
  workspace: OptimizerWorkspace,
  hash: string,
  asked = noChoices,
): Promise<Report> {
  const current = await currentPlan(context, workspace);
  const path = workspace.folder.labelOf(fileNames.plan);
  const remedy = 'Run `hindsight optimize plan` (in the action, `mode: plan`), review the plan, and approve its hash.';
  if (!readRecord(workspace.folder, workspace.contents)) throw new UsageError('There is no plan to approve.', remedy);
  if (!current.unchanged) {
    throw new UsageError(`${path}, or what it was made from, has changed since it was planned.`, remedy);
  }
  const choices = mergeChoices(current.record.choices, asked);
  const hasOtherChoices = fingerprintChoices(choices) !== fingerprintChoices(current.record.choices);
  const planned = hasOtherChoices ? await planFrom(context, workspace, choices, false) : current;
  if (hash.trim().toLowerCase() !== planned.plan.hash) {
    const meant = hasOtherChoices ? 'the plan that `drop`, `order`, `max-commits` and `min-score` ask for' : path;
    throw new UsageError(`${hash} is not the hash of ${meant}.`, remedy);
  }

  const approved = { ...planned, record: { ...planned.record, approved: true } };
  const refusal = await workspace.save(contentsWith(workspace, approved));
  const report = planReport(approved);
  if (refusal === undefined) return report;
  return withWarning(report, { rule: 'approval-not-kept', message: 'The approval holds for this job only.' });
}

async function planFrom(
  context: Context,
  workspace: OptimizerWorkspace,
  choices: Choices,
  force: boolean,
): Promise<Planned> {
  const { folder, contents } = workspace;
  const measurements = readMeasurements(folder, contents);
  const measured = fingerprintMeasurements(contents);
  const earlier = readRecord(folder, contents);
  const written = await writtenConventions(context, measurements.trials?.command ?? measurements.baseline.test_command);

  const inputs = fingerprint([measured, written, fingerprintChoices(choices)]);
  const reusable = !force && earlier?.inputs === inputs ? earlier : undefined;
  const style = written.style ?? reusable?.style ?? (await styleOfHistory(context));
  const plan = makePlan(measurements, choices, { style, verify: written.verify });

  const unchanged =
    earlier?.measurements === measured &&
    earlier.hash === plan.hash &&
    fingerprintFile(contents, fileNames.plan) === plan.hash;
  const approved = unchanged && earlier.approved;
  const record: PlanRecord = { version: 1, measurements: measured, inputs, choices, style, hash: plan.hash, approved };
  return { measurements, plan, record, folder, unchanged, reused: unchanged && reusable !== undefined };
}

function contentsWith({ folder, contents }: OptimizerWorkspace, { plan, record, unchanged }: Planned): Contents {
  const updated = new Map(contents).set(fileNames.record, asJson(record));
  // The executor's progress in state.json stays true for as long as the plan is the same.
  if (unchanged && hasReachedPlan(folder, contents)) return updated;
  return updated
    .set(fileNames.plan, asJson(plan.steps.map(({ entry }) => entry)))
    .set(fileNames.state, stateAfter('plan', folder, contents));
}
