import { error as logError, setOutput } from '@actions/core';
import type { Audit } from '../../audits/audit.js';
import type { Context, Run } from '../../project/context.js';
import type { TypedValues } from '../../config/settings.js';
import { describeFailure, UsageError } from '../../core/errors.js';
import { GitHub } from '../../github/client.js';
import { endpointsFrom } from '../../github/endpoints.js';
import { code, paragraph, plainText, status } from '../../report/document.js';
import { logText } from '../../report/inert-text.js';
import { renderMarkdown } from '../../report/markdown.js';
import { documentWithNotes } from '../../report/report.js';
import { renderTerminal } from '../../report/terminal.js';
import { analysisScope, exitCodeFor, type AuditOutcome, type Request } from '../run-audit.js';
import { legName } from './describe-run.js';
import { defaultBranchOf, readTrigger } from './event.js';
import { baseInput, inputName, readInputs, sharedInputs } from './inputs.js';
import { openWorkspace } from './open-workspace.js';
import { writeJobFiles, writeSummary } from './publish/job-files.js';
import type { Publication } from './publish/publication.js';
import { publishToGitHub } from './publish/publish.js';
import { readRunner, runnerLog } from './runner.js';
import type { Step } from './step.js';

/** What an action does, once it has read its own inputs. */
export interface ActionStep {
  audits: readonly Audit[];
  /** The audit and its mode. Empty for the suite. */
  identity: string[];
  typed: TypedValues;
  judgesChanges: boolean;
  execute(context: Context, request: Request): Promise<AuditOutcome>;
}

export async function runStep(chooseTask: () => ActionStep): Promise<void> {
  try {
    await runTask(chooseTask());
  } catch (error) {
    const message = describeFailure(error);
    logError(logText(message));
    setOutput('conclusion', 'failure');
    summarise(error instanceof UsageError ? message : 'Hindsight ran into a bug. The log has the details.');
    process.exitCode = exitCodeFor(error);
  }
}

async function runTask(task: ActionStep): Promise<void> {
  const log = runnerLog();
  const runner = readRunner(process.env);
  const inputs = readInputs(sharedInputs);
  const endpoints = endpointsFrom(process.env);
  const { owner, repo } = runner;
  const github =
    inputs.token === undefined ? undefined : new GitHub({ ...endpoints, owner, repo, token: inputs.token }, log);

  const trigger = await readTrigger(runner, github, log);
  if ('skip' in trigger) {
    log.info(trigger.skip);
    summarise(trigger.skip);
    setOutput('conclusion', 'neutral');
    setOutput('findings', '0');
    return;
  }
  const { base } = readInputs(baseInput);
  const bases = !task.judgesChanges ? [] : base === undefined ? trigger.bases : [base];
  // A report on one change is no report on the repository, so a chosen base stops the usual commit.
  const commits = base === undefined || trigger.commits === 'never' ? trigger.commits : 'if-asked';
  const step: Step = { runner, inputs, trigger: { ...trigger, bases, commits }, github, log };

  const { context, config, cache } = await openWorkspace(step, task.audits, task.identity);
  const { prefix } = context;
  if (context.change) log.info(`Judging the change ${context.change.base}..${context.change.head}`);
  const executed = await task.execute(context, {
    config,
    typed: task.typed,
    nameOf: inputName,
    failOn: inputs['fail-on'],
    reportPath: inputs['report-path'],
  });
  const outcome = withFailedRun(executed, context.run);
  const identity = [...task.identity, prefix.slice(0, -1), inputs.key].filter(Boolean);
  const leg = inputs.key === '' ? legName(inputs['matrix-leg']) : '';
  const ownScope = [...identity, leg].filter((part) => part !== '' && part !== outcome.report.audit);
  const scope = [...ownScope, ...analysisScope(context, task.typed)];
  // Each package of a monorepo has a comment of its own.
  const { title } = outcome.report.document;
  const document = { ...outcome.report.document, title: prefix === '' ? title : `${title} (${prefix.slice(0, -1)})` };
  const publication: Publication = {
    ...step,
    ...outcome,
    links: {
      repositoryUrl: context.repositoryUrl,
      prefix,
      defaultBranch: defaultBranchOf(runner),
      files: { atCommit: trigger.head },
    },
    report: { ...outcome.report, document, scope },
    identity,
  };

  log.info(renderTerminal(documentWithNotes(outcome.report), { colour: false, unfold: false }));
  await writeJobFiles(publication, context.outputFolder());
  if (!inputs['dry-run']) await publishToGitHub(publication);
  if (outcome.conclusion === 'failure') logError(logText(plainText(outcome.report.document.verdict)));
  process.exitCode = outcome.exitCode;
  cache.save();
}

/** Whatever the audit found, the report on a run that failed must not read as a success. */
function withFailedRun(outcome: AuditOutcome, { failedAs }: Run): AuditOutcome {
  if (failedAs === undefined) return outcome;
  const { report, conclusion } = outcome;
  const warning = paragraph([
    status('caution', 'The workflow run did not succeed'),
    ': it ended as ',
    code(failedAs),
    '.',
  ]);
  return {
    ...outcome,
    conclusion: conclusion === 'success' ? 'neutral' : conclusion,
    report: { ...report, document: { ...report.document, blocks: [warning, ...report.document.blocks] } },
  };
}

function summarise(verdict: string): void {
  writeSummary(
    renderMarkdown({ title: 'Hindsight', verdict, blocks: [] }, { links: { prefix: '', files: { relativeTo: '' } } }),
  );
}
