import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { bundlePath, projectRoot, runBundle } from './bundles.js';
import { checkOut } from './checkout.js';
import type { WorkflowEvent } from './events.js';
import type { GitHubStandIn } from './github/stand-in.js';
import { scratchFolder, writeFiles, type Files } from './scratch.js';
import { parseCommands, parseFileCommands } from './workflow-commands.js';

export interface RunOptions {
  github: GitHubStandIn;
  event: WorkflowEvent;
  inputs?: Record<string, string | number | boolean>;
  /** Depth 1 with no tags by default. `none` is an empty workspace; a folder is used as it is. */
  checkout?: 'shallow' | 'full' | 'none' | (string & {});
  persistCredentials?: boolean;
  /** What earlier steps left in the workspace. */
  files?: Files;
  matrix?: Record<string, unknown>;
  runId?: number;
  attempt?: number;
  job?: string;
  env?: NodeJS.ProcessEnv;
}

const summaryLimit = 1024 * 1024;

/** Stands in for a script's process. */
type Program = (env: NodeJS.ProcessEnv) => ReturnType<typeof runBundle>;

export const metadataOf = (name: string) => join(projectRoot, name === 'suite' ? '.' : `actions/${name}`, 'action.yml');

/** Runs one of Hindsight's built actions as a step of a job. */
export function runAction(name: string, options: RunOptions) {
  return runStep(metadataOf(name), bundlePath(name), options);
}

/** Runs any JavaScript action, given its action.yml and its script. */
export async function runStep(metadataFile: string, script: string | Program, options: RunOptions) {
  const { github, event, checkout = 'shallow', persistCredentials = false } = options;
  const token = event.readOnly ? github.readOnlyToken : github.token;
  const inputs = inputVariables(metadataFile, token, options);
  const runnerTemp = scratchFolder({
    'event.json': JSON.stringify(event.payload),
    ...Object.fromEntries(['output', 'summary', 'env', 'path', 'state'].map((file) => [`commands/${file}`, ''])),
  });
  const commandFile = (file: string) => join(runnerTemp, 'commands', file);

  let workspace = checkout === 'none' ? scratchFolder() : checkout;
  if (checkout === 'shallow' || checkout === 'full') {
    const kept = persistCredentials ? token : undefined;
    workspace = checkOut(github, event, { full: checkout === 'full', token: kept, runnerTemp });
  }
  writeFiles(workspace, options.files ?? {});

  const env = {
    ...jobVariables(options),
    ...inputs,
    GITHUB_WORKSPACE: workspace,
    GITHUB_EVENT_PATH: join(runnerTemp, 'event.json'),
    GITHUB_OUTPUT: commandFile('output'),
    GITHUB_STEP_SUMMARY: commandFile('summary'),
    GITHUB_ENV: commandFile('env'),
    GITHUB_PATH: commandFile('path'),
    GITHUB_STATE: commandFile('state'),
    RUNNER_TEMP: runnerTemp,
    ...options.env,
  };
  const { exitCode, stdout, stderr } = await (typeof script === 'string'
    ? runBundle(script, [], { cwd: workspace, env })
    : script(env));
  const summary = readFileSync(commandFile('summary'));
  if (summary.length > summaryLimit) throw new Error(`The runner would drop this summary of ${summary.length} bytes.`);
  const commands = [...parseCommands(stdout), ...parseCommands(stderr)];
  return {
    exitCode,
    stdout,
    stderr,
    outputs: parseFileCommands(readFileSync(commandFile('output'), 'utf8')),
    summary: summary.toString(),
    commands,
    /** The errors, warnings and notices, each with its `file`, `line` and `title` if it has them. */
    annotations: commands
      .filter(({ command }) => ['error', 'warning', 'notice'].includes(command))
      .map(({ command, properties, message }): Record<string, string> => ({ level: command, message, ...properties })),
    workspace,
    runnerTemp,
  };
}

function inputVariables(metadataFile: string, token: string, { inputs = {}, matrix }: RunOptions) {
  const declared: Record<string, { default?: unknown }> = parse(readFileSync(metadataFile, 'utf8')).inputs ?? {};
  const unknown = Object.keys(inputs).filter((name) => !(name in declared));
  if (unknown.length > 0) throw new Error(`${metadataFile} declares no input ${unknown.join(', ')}.`);
  const expressions: Record<string, string> = {
    'github.token': token,
    'toJSON(matrix)': JSON.stringify(matrix ?? null, null, 2),
  };
  const evaluate = (text: string) =>
    text.replace(/\$\{\{(.*?)\}\}/g, (whole, expression) => {
      const value = expressions[expression.trim()];
      if (value === undefined) throw new Error(`The test runner cannot evaluate ${whole} in ${metadataFile}.`);
      return value;
    });
  return Object.fromEntries(
    Object.entries(declared).map(([name, input]) => [
      `INPUT_${name.replaceAll(' ', '_').toUpperCase()}`,
      String(inputs[name] ?? evaluate(String(input.default ?? ''))),
    ]),
  );
}

function jobVariables({ github, event, runId = 9_000_000_001, attempt = 1, job = 'hindsight' }: RunOptions) {
  const { repository } = github;
  return {
    ...github.environment,
    CI: 'true',
    GITHUB_ACTIONS: 'true',
    GITHUB_ACTION: '__hindsight',
    GITHUB_ACTOR: event.actor,
    GITHUB_TRIGGERING_ACTOR: event.actor,
    GITHUB_EVENT_NAME: event.name,
    GITHUB_SHA: event.sha,
    GITHUB_REF: event.ref,
    GITHUB_REF_NAME: event.ref.replace(/^refs\/[^/]+\//, ''),
    GITHUB_REF_TYPE: event.ref.startsWith('refs/tags/') ? 'tag' : 'branch',
    GITHUB_REF_PROTECTED: String(repository.protectionOf(event.ref) !== undefined),
    GITHUB_HEAD_REF: event.headRef ?? '',
    GITHUB_BASE_REF: event.baseRef ?? '',
    GITHUB_REPOSITORY_ID: String(repository.id),
    GITHUB_REPOSITORY_OWNER: repository.owner,
    GITHUB_WORKFLOW: 'Hindsight',
    GITHUB_WORKFLOW_REF: `${repository.fullName}/.github/workflows/hindsight.yml@${event.ref}`,
    GITHUB_WORKFLOW_SHA: event.sha,
    GITHUB_JOB: job,
    GITHUB_RUN_ID: String(runId),
    GITHUB_RUN_NUMBER: '1',
    GITHUB_RUN_ATTEMPT: String(attempt),
    RUNNER_OS: { win32: 'Windows', darwin: 'macOS' }[process.platform as string] ?? 'Linux',
    RUNNER_ARCH: process.arch.toUpperCase(),
    RUNNER_NAME: 'GitHub Actions 1',
    RUNNER_ENVIRONMENT: 'github-hosted',
  };
}
