import { uniq } from 'es-toolkit';
import type { Audit, Command } from '../audits/audit.js';
import { count } from '../core/wording.js';
import type { Context } from '../project/context.js';
import type { AuditConfig, Config, Edits } from '../config/config.js';
import { fieldsOf, resolveSettings, type TypedValues } from '../config/settings.js';
import { UsageError } from '../core/errors.js';
import type { Accepted } from '../report/acceptance.js';
import { inlinesOf, status } from '../report/document.js';
import { withFullFailureText } from '../report/failure-text.js';
import { findingList, type FailOn, type Finding } from '../report/findings.js';
import { conclusionOf, withAccepted, type Conclusion, type Report, type SavedDocument } from '../report/report.js';
import { leavesRepository, projectPath } from '../sources/files/containment.js';
import { reviewFindings } from './review-findings.js';

export const exitCodes = { done: 0, findings: 1, badInput: 2, bug: 3 };

export function exitCodeFor(error: unknown): number {
  return error instanceof UsageError ? exitCodes.badInput : exitCodes.bug;
}

/** What the person asked for, through either host. */
export interface Request {
  config: Config;
  typed: TypedValues;
  nameOf: (setting: string) => string;
  /** Given as a flag or an input, and so above the config file. */
  failOn: FailOn | undefined;
  reportPath: string | undefined;
}

export interface AuditOutcome {
  report: Report;
  conclusion: Conclusion;
  exitCode: number;
}

export async function runAudit(
  audit: Audit,
  command: Command,
  context: Context,
  request: Request,
): Promise<AuditOutcome> {
  const section = await request.config.section(audit.name, context.files);
  const outcome = await runCommand(command, context, request, section);
  return withConfigEdits(outcome, await reviewEdits(context, [request.config.edits, section.edits], request));
}

/** What a change did to the config. */
export interface ReviewedEdits {
  loosened: Finding[];
  accepted: Accepted[];
  notes: string[];
}

/** A loosened setting fails the run by the threshold of its own section. */
export async function reviewEdits(
  context: Context,
  parts: readonly (Edits | undefined)[],
  request: Request,
): Promise<ReviewedEdits> {
  const edits = parts.filter((part) => part !== undefined);
  const reviews = await Promise.all(
    edits.map(({ loosened, failOn }) => reviewFindings(context, loosened, request.failOn ?? failOn)),
  );
  return {
    loosened: reviews.flatMap(({ findings }) => findings),
    accepted: reviews.flatMap(({ accepted }) => accepted),
    notes: edits.flatMap(({ notes }) => notes),
  };
}

function withConfigEdits(outcome: AuditOutcome, { loosened, accepted, notes }: ReviewedEdits): AuditOutcome {
  const own = { ...outcome.report, notes: [...outcome.report.notes, ...notes] };
  const fails = loosened.some(({ failsRun }) => failsRun);
  const warned = withLoosenedChecks(own, loosened, fails);
  const report = withAccepted(warned, warned.findings, accepted);
  if (fails) return { report, conclusion: 'failure', exitCode: Math.max(outcome.exitCode, exitCodes.findings) };
  const isWarned = loosened.length > 0 && outcome.conclusion === 'success';
  return { ...outcome, report, conclusion: isWarned ? 'neutral' : outcome.conclusion };
}

/** Puts a change's `check-loosened` findings first, so that no good verdict hides them. */
function withLoosenedChecks(report: Report, loosened: readonly Finding[], fails: boolean): Report {
  if (loosened.length === 0) return report;
  const { document, findings } = report;
  const lead = status(fails ? 'bad' : 'caution', `The change loosens ${count(loosened.length, 'setting')}`);
  return {
    ...report,
    findings: [...loosened, ...findings],
    document: {
      ...document,
      verdict: [lead, fails ? ', which fails the run. ' : '. ', ...inlinesOf(document.verdict)],
      blocks: report.leadsWithFindings ? document.blocks : [findingList(loosened), ...document.blocks],
    },
  };
}

export async function runCommand(
  command: Command,
  context: Context,
  request: Request,
  section: AuditConfig,
): Promise<AuditOutcome> {
  refusePathsOutside(command, section.values, context.prefix);
  const settings = resolveSettings(command.settings, {
    file: section.values,
    typed: request.typed,
    nameOf: request.nameOf,
  });
  const failOn = request.failOn ?? section.failOn;
  const change = command.judgesChanges ? context.change : undefined;
  const given = await command.run({ ...context, change, failsOnWarnings: failOn === 'warning' }, settings);
  const { findings, accepted } = await reviewFindings(context, given.findings, failOn);
  const reviewed = withAccepted({ ...given, isChange: context.change !== undefined }, findings, accepted);
  const own = context.failureText === 'full' ? withFullFailureText(reviewed) : reviewed;
  const report: Report = {
    ...own,
    notes: uniq([...context.caveats.notes, ...own.notes]),
    partial: own.partial === true || context.caveats.partial,
    degraded: context.caveats.degraded,
    saved: relocate(own.saved ?? [], request.reportPath ?? section.reportPath, context.root),
  };
  const conclusion = conclusionOf(report, failOn);
  return { report, conclusion, exitCode: conclusion === 'failure' ? exitCodes.findings : exitCodes.done };
}

/** A flag or an input may name any place, but the config file is the repository's own text and must stay inside it. */
function refusePathsOutside({ settings }: Command, values: Record<string, unknown>, prefix: string): void {
  const given = Object.keys(values).filter((key) => key in settings.shape);
  for (const { name } of fieldsOf(settings, given).filter(({ placeholder }) =>
    ['FILE', 'DIR', 'GLOB'].includes(placeholder),
  )) {
    const outside = [values[name]].flat().find((value) => leavesRepository(prefix, String(value)));
    if (typeof outside === 'string') {
      throw new UsageError(
        `In the config file, ${name} is ${outside}, which is outside the repository.`,
        'Give such a path as a flag or an input.',
      );
    }
  }
}

function relocate(saved: SavedDocument[], path: string | undefined, root: string): SavedDocument[] {
  if (path === undefined) return saved;
  if (saved.length > 1) {
    throw new UsageError(`\`report-path\` names one file, and this run has ${saved.length} reports.`, 'Leave it out.');
  }
  return saved.map((document) => ({ ...document, path: projectPath(root, path) }));
}

/** What a report covers, where that is less than every audit on the whole project: the chosen audits, and a change. */
export function analysisScope({ change }: Context, { audits }: TypedValues): string[] {
  const chosen = [audits ?? []].flat().flatMap((line) => String(line).split(/[\s,]+/));
  return [...chosen.filter(Boolean).sort(), ...(change ? ['change'] : [])];
}
