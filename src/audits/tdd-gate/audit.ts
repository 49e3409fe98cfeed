import { NothingToAnalyse } from '../../core/errors.js';
import { enumerate } from '../../core/wording.js';
import type { Report } from '../../report/report.js';
import { defineCommand, type Audit, type Command } from '../audit.js';
import type { Context } from '../../project/context.js';
import { leavesUnproved } from './change/red-verdicts.js';
import { reviewChange } from './change/review-change.js';
import { documentMatcher, readDocuments, readFormerDocuments } from './documents/find-documents.js';
import { findAuditLeads } from './evidence/audit-leads.js';
import type { Judgement } from './gates/decision.js';
import { acceptanceReport } from './report/acceptance-report.js';
import { changeFactsOf } from './report/change-facts.js';
import { featureFindings, gateDocument } from './report/gate-report.js';
import { resultOf } from './report/result.js';
import { configSchema, settingsSchema, type GateSettings } from './settings.js';
import { featureTemplates } from './templates.js';

const definition = {
  name: 'tdd-gate',
  description: "Prove that a change's tests came first, and decide go or no-go for each feature.",
  settings: settingsSchema,
  flags: ['feature', 'junit', 'integration-junit', 'checks', 'test-command', 'mutants', 'time-limit'],
  judgesChanges: true,
} satisfies Omit<Command<typeof settingsSchema>, 'run'>;

const gate = defineCommand({
  ...definition,
  async run(context, settings) {
    const judgements = await judgePipeline(context, settings);
    if (judgements.length > 0 || context.change) return reportOn(context, settings, judgements);
    throw new NothingToAnalyse(
      'There are no pipeline documents, such as `{yymmdd-summary}/p1-requirements.md`, and no change to judge.',
      'Judge a change with --base or on a pull request, or start a feature with `hindsight init --feature NAME`.',
    );
  },
});

/** A team with no pipeline documents may run one workflow on pull requests and pushes. Its pushes must not fail. */
const gateInAction = defineCommand({
  ...definition,
  run: async (context, settings) => reportOn(context, settings, await judgePipeline(context, settings)),
});

export const tddGate: Audit = {
  name: 'tdd-gate',
  description: 'Was this feature built test-first, and is there evidence enough to release it?',
  config: configSchema,
  commands: [gate],
  modes: { gate: gateInAction },
  outputs: {
    decision:
      'Over all the features judged: `no-go` if any is, else `pending` if any is, else `go`. Empty if there is none.',
  },
  inSuite: () => gate,
  runsTests: (config) => config['test-command'] !== undefined,
  setUp({ runner, testCommand }) {
    const settingsFor = (command: string): object => ({ 'test-command': command, mutants: 10 });
    if (testCommand !== undefined) return { settings: settingsFor(testCommand) };
    const command = runner?.recipe.testCommand;
    const advice = 'To prove that the tests check each change. Install the project in the workflow first.';
    return command === undefined ? {} : { suggestion: { advice, settings: settingsFor(command) } };
  },
  featureTemplates,
};

/** Most projects have no feature, and need load nothing that judges one. */
async function judgePipeline(context: Context, settings: GateSettings): Promise<Judgement[]> {
  // Git lists the files while it compares them.
  const [former] = await Promise.all([
    readFormerDocuments(context, documentMatcher(settings.documents)),
    context.files.list(),
  ]);
  const texts = await readDocuments(context, settings.documents, former);
  if (!texts && settings.feature.length === 0) return [];
  return (await import('./pipeline.js')).judgeFeatures(context, settings, { texts: texts ?? new Map(), former });
}

async function reportOn(context: Context, settings: GateSettings, judgements: Judgement[]): Promise<Report> {
  const hasCommand = settings['test-command'] !== undefined;
  const change = context.change && (await reviewChange(context, context.change, settings, judgements.length > 0));
  const due = judgements.filter(({ decision }) => decision !== 'pending');
  const nearAudit = judgements.filter((judgement) => judgement.reached >= 5 || due.includes(judgement));
  const leads = await findAuditLeads(
    context,
    nearAudit.map(({ evidence }) => evidence),
  );
  const approvers = judgements.length > 0 ? await readApprovers(context) : undefined;

  const facts = { change, judgements, leads, approvers };
  const findings = [...(change?.findings ?? []), ...featureFindings(judgements)];
  const decision = ['no-go', 'pending', 'go'].find((one) => judgements.some((judgement) => judgement.decision === one));
  const proof = change?.proof;
  return {
    audit: 'tdd-gate',
    document: gateDocument(facts, findings),
    findings,
    leadsWithFindings: true,
    notes: [
      ...(hasCommand && !change
        ? ['`test-command` was not run: it needs a change, from --base or a pull request.']
        : []),
      ...(proof?.status === 'refused' ? [`\`test-command\` was not run. ${proof.reason ?? ''}`] : []),
      ...(settings.mutants > 0 && !hasCommand && change
        ? ['No mutant was tried: `mutants` needs `test-command`.']
        : []),
      ...notesOn(due),
    ],
    result: resultOf(facts),
    facts: change && changeFactsOf(change),
    saved: due.map((judgement) => acceptanceReport(judgement, leads.get(judgement.evidence), approvers)),
    inconclusive: decision === 'pending' || leavesUnproved(proof) || (decision === undefined && !change),
    outputs: { decision: decision ?? '' },
  };
}

async function readApprovers({ change, forge }: Context): Promise<string[] | undefined> {
  const pullRequest = change?.pullRequest;
  const approvers = pullRequest && (await forge?.approvers(pullRequest.number));
  return approvers?.filter((login) => login !== pullRequest?.author);
}

function notesOn(due: readonly Judgement[]): string[] {
  const note = (applies: (judgement: Judgement) => boolean, text: (ids: string) => string): string[] => {
    const ids = due.filter(applies).map(({ feature }) => `\`${feature.id}\``);
    return ids.length > 0 ? [text(enumerate(ids, 3))] : [];
  };
  return [
    ...note(
      ({ feature }) => feature.components.some(({ files }) => files === undefined),
      (ids) => `Implementation is undecided for ${ids}: the design has no \`Files\` column.`,
    ),
    ...note(
      ({ feature, evidence }) =>
        evidence.run.integrationReports.length === 0 &&
        !feature.plannedTests.some(({ type }) => type === 'integration'),
      (ids) => `There is no integration report, and the plan of ${ids} has no integration test.`,
    ),
  ];
}
