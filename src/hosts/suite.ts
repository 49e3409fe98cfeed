import { partition } from 'es-toolkit';
import { z } from 'zod';
import type { Audit } from '../audits/audit.js';
import { Caveats } from '../core/caveats.js';
import type { Context } from '../project/context.js';
import { auditNames, auditTitles } from '../config/audit-names.js';
import type { AuditConfig } from '../config/config.js';
import { resolveSettings } from '../config/settings.js';
import { describeFailure, NothingToAnalyse, UsageError } from '../core/errors.js';
import { combineReports, hasFailedTestJob, type AuditWithoutReport, type JobResult } from '../report/combine.js';
import type { ChangeFacts } from '../report/change-facts.js';
import { reaches } from '../report/findings.js';
import type { Conclusion } from '../report/report.js';
import { reviewClaims, tasksOfChange } from './claims/review-claims.js';
import { reviewFindings } from './review-findings.js';
import { exitCodeFor, exitCodes, reviewEdits, runCommand, type AuditOutcome, type Request } from './run-audit.js';

export const suiteDescription =
  'Tells you what your own history says about your plans, specs and tests. Runs every audit that applies.';

export const suiteSettings = z.object({
  audits: z
    .array(z.string())
    .transform((lines) => lines.flatMap((line) => line.split(/[\s,]+/).filter(Boolean)))
    .pipe(z.array(z.enum(auditNames)))
    .optional()
    .meta({
      description: `The audits to run, of ${auditNames.map((name) => `\`${name}\``).join(', ')}. Without this, all that apply.`,
      placeholder: 'NAME',
    }),
});

const gravestFirst: Conclusion[] = ['failure', 'neutral', 'success'];

/** Runs the audits on one context, so that they share what it has read. */
export async function runSuite(
  audits: readonly Audit[],
  context: Context,
  request: Request,
  testJob?: JobResult,
): Promise<AuditOutcome> {
  const named = resolveSettings(suiteSettings, { file: {}, typed: request.typed, nameOf: request.nameOf }).audits;
  const chosen = audits.filter(({ name }) => named?.includes(name) ?? true);
  if (request.reportPath !== undefined && chosen.length > 1) {
    throw new UsageError(
      '`report-path` names one file, and each audit has a report of its own.',
      "Set it in the audit's section of the config file.",
    );
  }

  const outcomes: AuditOutcome[] = [];
  const skipped: AuditWithoutReport[] = [];
  const broken: (AuditWithoutReport & { error: unknown })[] = [];
  const sections = new Map<Audit, AuditConfig>();
  for (const audit of chosen) sections.set(audit, await request.config.section(audit.name, context.files));
  // The suite reports these itself, because a change can loosen an audit until it no longer applies.
  const edits = [request.config, ...sections.values()].map((part) => part.edits);
  const plan = [...sections].find(([{ name }]) => name === 'corrective-ratio')?.[1].values.plan;
  const planPatterns = plan ? [plan].flat().map(String) : undefined;
  const claimedTasks = context.change && (await tasksOfChange(context, context.change, planPatterns));
  const enabled = [...sections].filter(([, section]) => named !== undefined || section.enabled);
  const results = await runSideBySide(enabled, { ...context, claimedTasks }, request);
  for (const audit of chosen) {
    const result = results.get(audit);
    const names = { audit: audit.name, title: auditTitles[audit.name] };
    if (!result) skipped.push({ ...names, reason: 'It is turned off in the config file.' });
    else if ('outcome' in result) outcomes.push(result.outcome);
    else if (result.error instanceof NothingToAnalyse)
      skipped.push({ ...names, reason: result.error.problem, remedy: result.error.remedy });
    else
      broken.push({
        ...names,
        reason:
          result.error instanceof UsageError ? result.error.message : 'It ran into a bug. The log has the details.',
        error: result.error,
      });
  }
  // With no report to give, the first failure ends the run. The others are still told.
  const fatal = outcomes.length === 0 ? broken.shift() : undefined;
  for (const { audit, error } of broken) context.log.warn(`${audit} did not finish. ${describeFailure(error)}`);
  if (fatal) throw fatal.error;

  const reports = outcomes.map((outcome) => outcome.report);
  const facts = reports.reduce<ChangeFacts>((known, report) => ({ ...known, ...report.facts }), {});
  const claimed = context.change && (await reviewClaims(context, context.change, facts, claimedTasks));
  const own = await reviewFindings(context, claimed?.findings ?? [], request.failOn ?? request.config.failOn);
  const config = await reviewEdits(context, edits, request);
  const findings = [...config.loosened, ...own.findings];
  const fails = findings.some(({ failsRun }) => failsRun);
  const { notes, partial } = context.caveats;
  const report = combineReports(reports, {
    skipped,
    broken,
    notes: [...notes, ...config.notes],
    partial,
    findings,
    accepted: [...config.accepted, ...own.accepted],
    change: claimed && { ...claimed, results: facts.results ?? [] },
    testJob,
  });
  const conclusions = outcomes.map(({ conclusion }) => conclusion);
  // Too little evidence for one audit is no reason to hold back the verdict of the others.
  const conclusive = outcomes
    .filter((outcome) => !outcome.report.inconclusive || outcome.conclusion === 'failure')
    .map(({ conclusion }) => conclusion);
  const all: Conclusion[] = [
    ...(conclusive.length > 0 ? conclusive : conclusions),
    broken.length > 0 || fails
      ? 'failure'
      : partial || outcomes.length === 0 || hasFailedTestJob(testJob) || reaches(findings, 'warning')
        ? 'neutral'
        : 'success',
  ];
  return {
    report: { ...report, degraded: context.caveats.degraded },
    conclusion: gravestFirst.find((conclusion) => all.includes(conclusion)) ?? 'success',
    exitCode: Math.max(
      fails ? exitCodes.findings : exitCodes.done,
      ...outcomes.map(({ exitCode }) => exitCode),
      ...broken.map(({ error }) => exitCodeFor(error)),
    ),
  };
}

type AuditResult = { outcome: AuditOutcome } | { error: unknown };

/** One audit parses while another waits for git. Tests run against a time limit, so they get the machine to themselves. */
async function runSideBySide(
  audits: readonly [Audit, AuditConfig][],
  context: Context,
  request: Request,
): Promise<Map<Audit, AuditResult>> {
  const results = new Map<Audit, AuditResult>();
  const run = async ([audit, section]: [Audit, AuditConfig]): Promise<void> => {
    context.log.progress(`Running ${audit.name}`);
    try {
      const own = { ...context, caveats: new Caveats() };
      results.set(audit, { outcome: await runCommand(audit.inSuite(own), own, { ...request, typed: {} }, section) });
    } catch (error) {
      results.set(audit, { error });
    }
  };
  const [alone, together] = partition(audits, ([audit, { values }]) => audit.runsTests?.(values) ?? false);
  await Promise.all(together.map(run));
  for (const entry of alone) await run(entry);
  return results;
}
