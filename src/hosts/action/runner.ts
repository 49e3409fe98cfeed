import { existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { info, warning } from '@actions/core';
import { UsageError } from '../../core/errors.js';
import type { Log } from '../../core/log.js';
import { logText } from '../../report/inert-text.js';

/** What the runner tells a step about itself. */
export interface ActionsRunner {
  eventName: string;
  payload: unknown;
  owner: string;
  repo: string;
  sha: string;
  ref: string;
  runId: string;
  attempt: number;
  workflow: string;
  /** The file of the workflow that the event started, from the repository's root. */
  workflowPath: string | undefined;
  job: string;
  workspace: string;
  temporaryFolder: string;
}

const progressEveryMs = 10_000;

export function readRunner(environment: NodeJS.ProcessEnv): ActionsRunner {
  const required = (name: string): string => {
    const value = environment[name];
    if (value) return value;
    throw new UsageError(
      `${name} is not set, so this is no GitHub Actions runner.`,
      'Elsewhere, use the `hindsight` command.',
    );
  };
  const [owner = '', repo = ''] = required('GITHUB_REPOSITORY').split('/');
  const eventPath = environment.GITHUB_EVENT_PATH ?? '';
  return {
    eventName: required('GITHUB_EVENT_NAME'),
    payload: existsSync(eventPath) ? JSON.parse(readFileSync(eventPath, 'utf8')) : {},
    owner,
    repo,
    sha: required('GITHUB_SHA'),
    ref: environment.GITHUB_REF ?? '',
    runId: environment.GITHUB_RUN_ID ?? '',
    attempt: Number(environment.GITHUB_RUN_ATTEMPT) || 1,
    workflow: environment.GITHUB_WORKFLOW ?? '',
    workflowPath: /\.github\/workflows\/[^/@]+/.exec(environment.GITHUB_WORKFLOW_REF ?? '')?.[0],
    job: environment.GITHUB_JOB ?? '',
    workspace: environment.GITHUB_WORKSPACE || process.cwd(),
    temporaryFolder: environment.RUNNER_TEMP || tmpdir(),
  };
}

export function runnerLog(): Log {
  let nextProgressAt = Date.now() + progressEveryMs;
  return {
    info: (message) => {
      info(logText(message));
    },
    warn: (message) => {
      warning(logText(message));
    },
    relay: (text, stream) => process[stream].write(text),
    progress: (message) => {
      if (Date.now() < nextProgressAt) return;
      nextProgressAt = Date.now() + progressEveryMs;
      info(logText(message));
    },
  };
}
